"""Sums and whole tables of a profile, for comparing one run with another."""
from profiles import query

WEIGHT_OF_A_CYCLE = 840


def value(profile, sql, *parameters):
    """The only cell of a query's result."""
    [[cell]] = query(profile, sql, *parameters)
    return cell


def contents(profile, but=()):
    """Every row of every table, by the table's name."""
    names = [name for [name] in query(profile, "SELECT name FROM sqlite_master WHERE type='table'")]
    rows = {name: query(profile, f"SELECT * FROM {name}") for name in names if name not in but}
    return {**rows, "cells": {row[1:] for row in rows["cells"]}}  # in whatever order


def by_function(profile, column="weight"):
    """The sum of a column of cells, for each function of the main program."""
    return dict(query(profile, f"""
        SELECT functions.name, sum({column}) FROM cells
        JOIN instructions ON instructions.id = cells.instruction
        JOIN functions ON functions.id = instructions.function
        JOIN threads ON threads.id = cells.thread
        WHERE sampler = 0 AND process = 0 GROUP BY functions.name"""))


def cycles_by_function(profile):
    return {name: weight / WEIGHT_OF_A_CYCLE for name, weight in by_function(profile).items()}


def total(profile, column):
    """The sum of a column of totals, such as cycles or instructions, over all cores."""
    return value(profile, f"SELECT coalesce(sum({column}), 0) FROM totals")
