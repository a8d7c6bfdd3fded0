import numpy as np

from modeling.venues.factors import Story, reasons


def story(text, lean=None):
    return Story(None if lean is None else np.array(lean), lambda venue: text)


def test_reasons_are_the_strongest_pushes_towards_the_venues_side():
    pushes = np.array([[0.2, 0.9, -0.3], [0.01, 0, 0], [0.1, -0.4, -0.8]])
    told = reasons(pushes, [story(name) for name in "abc"], story("record"), np.zeros(3, bool))
    assert told == [["b", "a"], ["record"], ["c", "b"]]


def test_facts_that_read_against_their_push_are_not_given_as_its_reason():
    stories = [story("reads well", [-1, -1]), story("reads badly", [1, 1])]
    told = reasons(np.array([[0.9, 0.2], [-0.2, -0.9]]), stories, story(""), np.zeros(2, bool))
    assert told == [["reads badly"], ["reads well"]]


def test_a_new_venue_says_so_first_and_nobody_gets_more_than_four_reasons():
    pushes = np.outer([1, -1], [5, 4, 3, 2, 1])
    told = reasons(pushes, [story(name) for name in "abcde"], story("new"), np.array([True, False]))
    assert told == [["new", "a", "b", "c"], ["a", "b", "c", "d"]]
