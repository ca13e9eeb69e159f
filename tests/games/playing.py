"""Short ways to play a game in a test."""

COMPUTERS = {"red": "computer", "blue": "computer"}


def play(game, **answers):
    for seat, answer in answers.items():
        game.act(seat, game.pending(seat).id, answer)
    return game


def move(game, random=None):
    """One answer: doctrine's, or a random seat's at random."""
    question = game.pending(random.choice(game.waiting_for) if random else game.waiting_for[0])
    return game.act(question.seat, question.id, random.choice(question.options).answer if random else question.default)


def finish(game, random=None):
    while not game.over:
        move(game, random)
    return game


def texts(game, seat):
    return [event.text for event in game.story(seat).events]
