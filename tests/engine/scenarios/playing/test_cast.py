from itertools import islice

from engine.scenarios.playing.cast import made_up_people, names_for
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.harness import one_state, play, process

SEATS = "test_people: {}\nactions: {TWO: {by: group:RED, count: 2}, BOSS: {by: manager}}"


def test_the_requester_and_an_admin_always_exist():
    people = DryRun(process(one_state("GO: {next: END}", "test_people: {}"))).people
    assert (people.active, people.admins) == ({"requester", "admin"}, {"admin"})


def test_test_people_are_made_up_for_every_seat_that_has_none():
    short_handed = process(one_state("GO: {needs: [TWO, BOSS], next: END}", SEATS))
    play(DryRun(short_handed), "start: {}\nexpect: {stuck: true}")
    staffed = DryRun(short_handed, made_up_people(short_handed))
    play(staffed, "start: {}\nexpect: {stuck: false, waiting_for: [red_member, second_red_member, manager]}")


def test_names_count_in_words_and_then_in_figures_and_skip_those_taken():
    names = list(islice(names_for("Clerk", {"second_clerk"}), 10))
    assert (names[:2], names[-2:]) == (["clerk", "third_clerk"], ["tenth_clerk", "clerk_11"])
