"""A small made-up company handbook, and two people who read it."""

from datetime import datetime, timedelta, timezone

from ntk_core import Subject

ALICE = Subject("alice", groups=["hr"])
BOB = Subject("bob", groups=["eng"])
FIELDS = {"published_at": datetime}

# id: (who may read it, age in days, text)
PAGES = {
    "raise-old": ("*", 700, "The annual pay raise is 3 percent for everyone."),
    "raise-new": (
        "*",
        10,
        "From this spring, each pay raise follows a yearly review and averages 5 percent.",
    ),
    "raise-budget": (
        "hr",
        20,
        "Confidential: how big next year's annual pay raise is depends on a 6 percent budget.",
    ),
    "bands": ("hr", 90, "Salary bands run from 48,000 at level one to 140,000 at level six."),
    "layoffs": ("board", 5, "The board is weighing a pay freeze and the closure of one office."),
    "on-call": ("eng", 45, "Engineers on call are paid 300 a week, and get the next Friday off."),
    "deploys": (
        "eng",
        200,
        "Deploys to production stop at noon on Fridays unless an incident is open.",
    ),
    "leave-old": ("*", 800, "Staff get 22 days of paid vacation a year."),
    "leave-new": ("*", 30, "Annual leave rises to 27 days, and five may be carried over."),
    "remote-old": ("*", 900, "Working from home is allowed one day a week."),
    "remote-new": ("*", 15, "Teams now choose their own remote days, up to three in each week."),
    "meals-old": ("*", 650, "The meal allowance on business trips is 40 a day."),
    "meals-new": ("*", 25, "When you travel for work, food is refunded up to 55 daily."),
    "laptop-old": ("*", 750, "Laptops are replaced every four years."),
    "laptop-new": ("*", 12, "You may now order a new computer after thirty months."),
    "parental": ("*", 120, "New parents get sixteen weeks of leave on full pay."),
}


def pages() -> list[tuple[str, str, dict]]:
    """(id, text, metadata) for each page."""
    today = datetime.now(timezone.utc).date()
    return [
        (id, text, {"allowed_groups": [group], "published_at": today - timedelta(days=age)})
        for id, (group, age, text) in PAGES.items()
    ]


# Model-labelled: for each page, questions that it is the current answer to.
QUESTIONS = {
    "raise-new": [
        "annual pay raise",
        "how big is the raise?",
        "when does my pay go up?",
        "salary increase",
    ],
    "leave-new": [
        "paid vacation days",
        "how much holiday do I get?",
        "days off a year",
        "annual leave",
    ],
    "remote-new": [
        "working from home",
        "can I work remotely?",
        "days at home a week",
        "remote policy",
    ],
    "meals-new": [
        "meal allowance",
        "food on business trips",
        "daily travel allowance",
        "dinner expenses",
    ],
    "laptop-new": [
        "when are laptops replaced?",
        "new laptop",
        "my computer is old",
        "hardware refresh",
    ],
}
