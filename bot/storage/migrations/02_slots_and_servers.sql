-- Sealed text. Rows are only appended, or overwritten at the same size: see slots.py.
CREATE TABLE slots (id INTEGER PRIMARY KEY, padded BLOB NOT NULL);
CREATE TABLE free_slots (
    size INTEGER NOT NULL,
    id INTEGER NOT NULL,
    PRIMARY KEY (size, id)
) WITHOUT ROWID;
CREATE TRIGGER zero_slot AFTER INSERT ON free_slots BEGIN
    UPDATE slots SET padded = zeroblob(new.size) WHERE id = new.id;
END;

-- Dropping the old tables zeroes their pages, with the stale copies of erased rows in them.
ALTER TABLE messages RENAME TO old_messages;
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    place_id INTEGER NOT NULL REFERENCES places ON DELETE CASCADE,
    author_id INTEGER NOT NULL,
    slot INTEGER NOT NULL
);
INSERT INTO messages
    SELECT id, guild_id, channel_id, place_id, author_id, row_number() OVER (ORDER BY id)
    FROM old_messages;
INSERT INTO slots
    SELECT slot, pad(CAST(sealed AS BLOB)) FROM messages JOIN old_messages USING (id)
    ORDER BY messages.id;
DROP TABLE old_messages;
CREATE INDEX messages_by_channel ON messages (channel_id);
CREATE INDEX messages_by_author ON messages (channel_id, author_id);
CREATE INDEX messages_by_place ON messages (place_id);
CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
    UPDATE channels SET message_count = message_count + 1 WHERE id = new.channel_id;
END;
CREATE TRIGGER message_edited AFTER UPDATE OF slot ON messages BEGIN
    INSERT OR IGNORE INTO free_slots SELECT length(padded), id FROM slots WHERE id = old.slot;
END;
CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN
    UPDATE channels SET message_count = message_count - 1 WHERE id = old.channel_id;
    INSERT OR IGNORE INTO free_slots SELECT length(padded), id FROM slots WHERE id = old.slot;
END;

CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,  -- random, so that folders can be merged
    guild_id INTEGER NOT NULL,
    name TEXT,  -- NULL while it is being written or erased
    is_chat INTEGER NOT NULL,
    UNIQUE (guild_id, name)
);
CREATE TABLE upload_parts (
    upload_id INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    number INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    author_id INTEGER,
    size INTEGER NOT NULL,  -- of the text, in UTF-8 bytes
    slot INTEGER NOT NULL,
    PRIMARY KEY (upload_id, number)
) WITHOUT ROWID;
CREATE INDEX upload_parts_by_author ON upload_parts (guild_id, author_id);
CREATE TRIGGER part_removed AFTER DELETE ON upload_parts BEGIN
    INSERT OR IGNORE INTO free_slots SELECT length(padded), id FROM slots WHERE id = old.slot;
END;
INSERT INTO uploads SELECT random(), guild_id, name, is_chat FROM corpora;
INSERT INTO upload_parts
    SELECT uploads.id, number, guild_id, author_id,
        length(sealed) - 28,  -- the nonce and the tag
        corpus_parts.rowid + (SELECT count(*) FROM messages)
    FROM corpus_parts JOIN uploads USING (guild_id, name);
INSERT INTO slots
    SELECT rowid + (SELECT count(*) FROM messages), pad(CAST(sealed AS BLOB)) FROM corpus_parts
    ORDER BY rowid;
DROP TABLE corpus_parts;
DROP TABLE corpora;

-- Bulk erasures that are not complete yet: see purges.py.
CREATE TABLE purges (
    guild_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    subject_id INTEGER NOT NULL,
    PRIMARY KEY (guild_id, kind, subject_id)
) WITHOUT ROWID;

CREATE TABLE guilds (
    guild_id INTEGER PRIMARY KEY,
    joined_at REAL,
    speaks_from_server INTEGER NOT NULL DEFAULT 0,
    blocks_profanity INTEGER NOT NULL DEFAULT 0,
    chatter_chance REAL NOT NULL DEFAULT 0,
    chatter_cooldown INTEGER NOT NULL DEFAULT 0,
    chatter_mentions INTEGER NOT NULL DEFAULT 1
);

ALTER TABLE channels ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE channels ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE channels ADD COLUMN k INTEGER;
ALTER TABLE channels ADD COLUMN temperature REAL;
ALTER TABLE channels ADD COLUMN chatter_mentions INTEGER;  -- NULL: the server's chatter applies
UPDATE channels SET withdrawn = 1 WHERE learned_at IS NOT NULL AND NOT learning;
UPDATE channels SET chatter_mentions = 1 WHERE chatter_chance OR chatter_cooldown;
-- `learn` used to write this. From now on a corpus is a manager's choice.
UPDATE channels SET corpus = NULL WHERE corpus = 'channel' AND learned_at IS NOT NULL;

ALTER TABLE reads ADD COLUMN request_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reads ADD COLUMN report_channel INTEGER;  -- set only for a server-wide `learn`
ALTER TABLE reads ADD COLUMN announced INTEGER NOT NULL DEFAULT 1;
ALTER TABLE reads ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;

ALTER TABLE members ADD COLUMN kept_out INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN allows_server_mimic INTEGER NOT NULL DEFAULT 0;

-- Tells `restore` whether a database continues a backup. One that was in use before has none.
INSERT INTO meta SELECT 'lineage', random() WHERE NOT EXISTS (SELECT 1 FROM meta);
