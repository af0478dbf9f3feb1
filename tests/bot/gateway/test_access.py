"""The rule for what may be heard where, against every member that a generated server could have.

The servers reach discord.py's cache as the stand-in sends them. The stand-in works out each
member's permissions by the steps in Discord's documentation, and shares no code with the rule.
"""

import random
from itertools import combinations, product

import discord
import pytest
from discord import ChannelType

from bot.chat import Member, Place
from bot.gateway.audience import (
    READ_HISTORY,
    VIEW,
    Audiences,
    ChannelAccess,
    Overwrite,
    ServerAccess,
)
from bot.gateway.channels import DiscordChat
from tests.standin import StandIn, User, payloads

PERMISSIONS = ("view_channel", "read_message_history", "connect")
VOICE = (ChannelType.voice, ChannelType.stage_voice)
KINDS = (ChannelType.text, ChannelType.text, ChannelType.news, ChannelType.forum, *VOICE)


class World(StandIn):
    def __init__(self):
        super().__init__()
        self.guild = self.add_guild()
        self.own_role = self.add_role(self.guild)
        self.guild.bot_roles[self.own_role] = self.bot
        self.guild.member_roles[self.bot] = [self.own_role]

    def channel(self, overwrites=None, **options):
        channel = self.add_channel(self.guild, **options)
        for target, rules in (overwrites or {}).items():
            self.set_overwrite(channel, target, **rules)
        return channel

    def chat(self):
        client = discord.Client(intents=discord.Intents(guilds=True))
        state = client._connection
        state.user = discord.ClientUser(state=state, data=payloads.user(self.bot))
        state._add_guild_from_data(payloads.guild(self.guild, self.bot))
        self.cached = client.get_guild(self.guild.id)
        return DiscordChat(client)

    def place(self, channel):
        public = channel.type is ChannelType.public_thread
        return Place(self.guild.id, (channel.parent if public else channel).id, channel.id)

    def heard_in(self, channel):
        return {self.channels[each] for each in self.chat().audible(self.place(channel))}


def generated(seed):
    """A server, its channels, and every kind of member as a user with a set of roles."""
    rng, world = random.Random(seed), World()
    guild, busy = world.guild, rng.choice([0.1, 0.25, 0.5])

    def some(chance, granted):
        return {name: rng.random() < granted for name in PERMISSIONS if rng.random() < chance}

    roles = [
        world.add_role(guild, administrator=rng.random() < 0.1, **some(1, 0.5)) for _ in range(3)
    ]
    world.set_role(guild, guild.id, administrator=rng.random() < 0.03, **some(1, 0.75))
    world.set_role(guild, world.own_role, **some(1, 0.9))
    named = [User("first"), User("second"), guild.owner]
    targets = [guild, *roles, *named, world.bot, world.own_role]
    channels = []
    for _ in range(6):
        channel = world.channel(
            {target: some(0.6, 0.6) for target in targets if rng.random() < busy},
            type=rng.choice(KINDS),
        )
        if channels and rng.random() < 0.3:  # As when both follow one category.
            channel.overwrites = dict(rng.choice(channels).overwrites)
        channel.nsfw = rng.random() < 0.15
        channels.append(channel)
    subsets = [list(each) for size in range(4) for each in combinations(roles, size)]
    return world, channels, list(product([*named, User("anyone else")], subsets))


@pytest.mark.parametrize("batch", range(4))
def test_a_channel_is_heard_exactly_where_no_member_would_gain_by_it(batch):
    outcomes = set()
    for seed in range(batch * 100, batch * 100 + 100):
        world, channels, members = generated(seed)
        chat = world.chat()
        visible = [each for each in channels if each.permissions_for(world.bot).view_channel]
        seeing, reading = ({each: set() for each in channels} for _ in range(2))
        for number, (user, roles) in enumerate(members):
            world.guild.member_roles[user] = roles
            for channel in channels:
                has = channel.permissions_for(user)
                if has.view_channel:
                    seeing[channel].add(number)
                if has.read_message_history and (has.connect or channel.type not in VOICE):
                    reading[channel].add(number)
            listed = chat.channels_seen_by(world.guild.id, Member(user.id, "", frozenset(roles)))
            assert [each.id for each in listed] == [
                each.id for each in visible if number in seeing[each]
            ], seed
        for target in channels:
            expected = {
                source.id
                for source in (visible if target in visible else ())
                if source is target
                or (seeing[target] <= reading[source] and target.nsfw >= source.nsfw)
            }
            assert chat.audible(world.place(target)) == expected, seed
            outcomes.add(len(expected))
    assert outcomes == set(range(7)), "the generated servers are too alike"


def test_staff_hear_the_open_channels_and_are_not_heard_there():
    world = World()
    moderators, welcome = world.add_role(world.guild), {"view_channel": True}
    general, memes = world.channel(), world.channel({world.guild: {"send_messages": False}})
    staff = world.channel(
        {world.guild: {"view_channel": False}, moderators: welcome, world.own_role: welcome}
    )
    assert world.heard_in(general) == {general, memes}
    assert world.heard_in(staff) == {general, memes, staff}


def test_threads_hear_what_their_parent_hears_and_a_private_one_is_heard_nowhere_else():
    world = World()
    general, adults = world.channel(), world.channel()
    adults.nsfw = True
    private, other = (world.add_thread(general, private_to=[world.bot]) for _ in range(2))
    assert world.heard_in(general) == world.heard_in(world.add_thread(general)) == {general}
    assert world.heard_in(world.add_thread(adults, archived=True)) == {general, adults}
    assert world.heard_in(private) == {general, private}
    assert world.heard_in(world.add_thread(general, private_to=[])) == set()

    chat = world.chat()
    chat.shut_out_of.add(other.id)
    assert not chat.audible(world.place(other))


def test_the_false_overwrites_of_an_obfuscated_channel_are_not_believed():
    world = World()
    hidden = world.channel({world.bot: {"view_channel": False}})
    welcome = {"view_channel": True}
    staff = world.channel({world.guild: {"view_channel": False}, world.bot: welcome})
    chat = world.chat()
    # The bot has been made an administrator, and the channel's update has not arrived yet.
    world.set_role(world.guild, world.own_role, administrator=True)
    world.cached.get_role(world.own_role)._update(payloads.role(world.guild, world.own_role))
    assert not chat.audible(world.place(hidden))
    assert chat.audible(world.place(staff)) == {staff.id}


def test_a_channel_that_the_bot_has_lost_is_not_heard_even_before_it_is_obfuscated():
    world = World()
    general, other = world.channel({world.bot: {"view_channel": True}}), world.channel()
    world.set_role(world.guild, world.guild.id, view_channel=False)
    world.set_role(world.guild, world.own_role, view_channel=True)
    chat = world.chat()
    assert other.id in chat.audible(world.place(general))
    world.set_role(world.guild, world.own_role, view_channel=False)
    world.cached.get_role(world.own_role)._update(payloads.role(world.guild, world.own_role))
    assert chat.audible(world.place(general)) == {general.id}


def test_a_private_thread_does_not_hear_a_parent_whose_history_is_closed():
    world = World()
    parent = world.channel({world.guild: {"read_message_history": False}})
    private = world.add_thread(parent, private_to=[world.bot])
    assert world.heard_in(private) == {private}


@pytest.mark.parametrize("for_member", [False, True])
def test_an_overwrite_that_both_allows_and_denies_allows(for_member):
    roles = {1: VIEW | READ_HISTORY, 2: 0}
    audiences = Audiences(ServerAccess(everyone_id=1, roles=roles, owner_id=9, bot_ids=frozenset()))
    closed = ChannelAccess(frozenset([Overwrite(1, False, 0, VIEW)]))
    wider = ChannelAccess(closed.overwrites | {Overwrite(2, for_member, VIEW, VIEW)})
    assert not audiences.may_hear(wider, closed)


def test_nothing_is_heard_during_an_outage():
    world = World()
    general, chat = world.channel(), world.chat()
    world.cached.unavailable = True
    assert not chat.audible(world.place(general))
