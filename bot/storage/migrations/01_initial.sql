CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE channels (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    corpus TEXT,
    chatter_chance REAL NOT NULL DEFAULT 0,
    chatter_cooldown INTEGER NOT NULL DEFAULT 0,
    learning INTEGER NOT NULL DEFAULT 0,
    learned_at INTEGER,  -- message id current when `learn` last ran; NULL if it never did
    gap_after INTEGER,  -- messages above this id may have been missed
    message_count INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX channels_by_guild ON channels (guild_id);

-- A channel itself, or one of its public threads.
CREATE TABLE places (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    read_before INTEGER NOT NULL DEFAULT 9223372036854775807,  -- where `learn` goes on
    recheck_before INTEGER,  -- where the slow recheck goes on; NULL between passes
    rechecked_at REAL NOT NULL DEFAULT (strftime('%s', 'now'))  -- when a pass last began
);
CREATE INDEX places_by_channel ON places (channel_id);

CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    place_id INTEGER NOT NULL REFERENCES places ON DELETE CASCADE,
    author_id INTEGER NOT NULL,
    sealed BLOB NOT NULL
);
CREATE INDEX messages_by_channel ON messages (channel_id);
CREATE INDEX messages_by_author ON messages (channel_id, author_id);
CREATE INDEX messages_by_place ON messages (place_id);
CREATE TRIGGER count_added AFTER INSERT ON messages BEGIN
    UPDATE channels SET message_count = message_count + 1 WHERE id = new.channel_id;
END;
CREATE TRIGGER count_removed AFTER DELETE ON messages BEGIN
    UPDATE channels SET message_count = message_count - 1 WHERE id = old.channel_id;
END;

-- A `learn` that has not been reported yet.
CREATE TABLE reads (
    channel_id INTEGER PRIMARY KEY REFERENCES channels ON DELETE CASCADE,
    guild_id INTEGER NOT NULL,
    report_to INTEGER NOT NULL,
    message_limit INTEGER NOT NULL,
    tally TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE corpora (
    guild_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    is_chat INTEGER NOT NULL,
    PRIMARY KEY (guild_id, name)
);
CREATE TABLE corpus_parts (
    guild_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    number INTEGER NOT NULL,
    author_id INTEGER,
    sealed BLOB NOT NULL,
    PRIMARY KEY (guild_id, name, number),
    FOREIGN KEY (guild_id, name) REFERENCES corpora ON DELETE CASCADE
);

CREATE TABLE members (
    guild_id INTEGER NOT NULL,
    id INTEGER NOT NULL,
    learn_after INTEGER NOT NULL DEFAULT 0,  -- messages up to this id are never stored
    allows_mimic INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (guild_id, id)
) WITHOUT ROWID;

CREATE TABLE blocked_words (
    guild_id INTEGER NOT NULL,
    word TEXT NOT NULL,
    PRIMARY KEY (guild_id, word)
) WITHOUT ROWID;
