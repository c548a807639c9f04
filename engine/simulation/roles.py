"""The staff of a group are all alike to the step. So a remembered request names roles: the first member, the second.

That way, its moves need not be learnt for each of them.
"""

from engine.definition.compiled import Process
from engine.simulation.office import Office
from engine.simulation.ways import Seat

# Each role that a request names, and who has it there.
Cast = tuple[tuple[str, str], ...]


class Roles:
    def __init__(self, process: Process, office: Office) -> None:
        lines = (state.line for state in process.states.values() if state.line)
        in_order = {target.group for line in lines for target in line.targets}
        self.peers = {name: names for key, names in office.groups.items() if key not in in_order for name in names}

    def of(self, person: str, cast: Cast) -> tuple[str, Cast]:
        """The role that they have, or else the first that is free."""
        if not (peers := self.peers.get(person)):
            return person, cast
        for role, holder in cast:
            if holder == person:
                return role, cast
        taken = dict(cast)
        role = next(name for name in peers if name not in taken)
        return role, (*cast, (role, person))

    def filled(self, seat: Seat, cast: Cast) -> Seat:
        """With people in place of roles. Those who have none may do whatever a free role may."""
        staff, holders = seat.staff, dict(cast)
        if seat.other:
            return Seat(staff, holders.get(seat.other, seat.other))
        if all((role in staff) == (holder in staff) for role, holder in cast):
            return seat
        people = {holder for role, holder in cast if role in staff}
        for role in holders.keys() - holders.values():
            if next(name for name in self.peers[role] if name not in holders) in staff:
                people.add(role)
        return Seat(staff.difference(holders, holders.values()) | people)
