"""Whether text may go from one channel to another: Discord's permission arithmetic on plain values.

Text may go from A to B only if all who can see B could already read A. The bot has no member list,
so that must hold for every member there could be: anyone, with any set of roles.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

# Discord's permission bits.
ADMINISTRATOR = 1 << 3
VIEW = 1 << 10
READ_HISTORY = 1 << 16
CONNECT = 1 << 20


class Overwrite(NamedTuple):
    id: int
    for_member: bool
    """False for a role."""
    allow: int
    deny: int


class ChannelAccess(NamedTuple):
    overwrites: frozenset[Overwrite]
    age_restricted: bool = False
    is_voice: bool = False


@dataclass(frozen=True, kw_only=True)
class ServerAccess:
    everyone_id: int
    roles: Mapping[int, int]
    """Each role's own permissions, @everyone's included."""
    owner_id: int
    bot_ids: frozenset[int]
    """The bot, and the role that only it can hold. It is no audience."""


class _Roles(NamedTuple):
    """Describes the members who hold one of `any_of`, and none of `none_of`."""

    any_of: frozenset[int]
    none_of: frozenset[int] = frozenset()


class _Rule(NamedTuple):
    """Who has one permission in one channel, administrators and the owner aside."""

    granted: tuple[_Roles, ...]
    refused: tuple[_Roles, ...]
    members: Mapping[int, bool]
    """Members' own overwrites, which beat their roles."""


class Audiences:
    def __init__(self, server: ServerAccess) -> None:
        self._server = server
        self._everyone = frozenset([server.everyone_id])
        self._administrators = self._granting(ADMINISTRATOR, server.roles)
        self._roles = server.roles.keys() - self._administrators - server.bot_ids
        self._granted_by = {
            permission: self._granting(permission, self._roles)
            for permission in (VIEW, READ_HISTORY, CONNECT)
        }

    def may_hear(self, target: ChannelAccess, source: ChannelAccess) -> bool:
        """True exactly when no member could see `target` and yet be unable to read `source`."""
        if source.age_restricted and not target.age_restricted:
            return False
        if self._everyone <= self._administrators:
            return True
        seeing = self._rule(target, VIEW)
        needed = (VIEW, READ_HISTORY, CONNECT) if source.is_voice else (VIEW, READ_HISTORY)
        return not any(self._anyone(seeing, self._rule(source, each)) for each in needed)

    def can_see(self, channel: ChannelAccess, member_id: int, role_ids: frozenset[int]) -> bool:
        held = role_ids | self._everyone
        if member_id == self._server.owner_id or held & self._administrators:
            return True
        rule = self._rule(channel, VIEW)
        by_roles = any(held & each.any_of and not held & each.none_of for each in rule.granted)
        return rule.members.get(member_id, by_roles)

    def _granting(self, permission: int, role_ids: Iterable[int]) -> frozenset[int]:
        return frozenset(role for role in role_ids if self._server.roles[role] & permission)

    def _rule(self, channel: ChannelAccess, permission: int) -> _Rule:
        server = self._server
        roles: dict[int, bool] = {}
        members: dict[int, bool] = {}
        for each in channel.overwrites:
            if not (each.allow | each.deny) & permission:
                continue
            if not each.for_member:
                if each.id in self._roles:
                    roles[each.id] = bool(each.allow & permission)
            elif each.id != server.owner_id and each.id not in server.bot_ids:
                members[each.id] = bool(each.allow & permission)

        # One role's allow beats another's deny. Both beat @everyone's overwrite, which beats the
        # roles' own permissions.
        by_default = self._granted_by[permission]
        if (for_everyone := roles.pop(server.everyone_id, None)) is not None:
            by_default = self._everyone if for_everyone else frozenset()
        allowed = frozenset(role for role, allows in roles.items() if allows)
        denied = frozenset(roles) - allowed
        return _Rule(
            granted=(_Roles(allowed), _Roles(by_default, denied)),
            refused=(_Roles(denied, allowed), _Roles(self._everyone, allowed | by_default)),
            members=members,
        )

    def _anyone(self, having: _Rule, lacking: _Rule) -> bool:
        """Whether some member could have the first permission, and lack the second."""
        whoever = (_Roles(self._everyone),)
        named = having.members.keys() | lacking.members.keys()
        cases = {(having.members.get(each), lacking.members.get(each)) for each in named}
        return any(
            self._compatible(first, second)
            for has_first, has_second in cases | {(None, None)}
            if has_first is not False and has_second is not True
            for first in (having.granted if has_first is None else whoever)
            for second in (lacking.refused if has_second is None else whoever)
        )

    def _compatible(self, first: _Roles, second: _Roles) -> bool:
        barred = first.none_of | second.none_of
        return not (first.any_of <= barred or second.any_of <= barred)
