"""`fracas rules`."""

from dataclasses import asdict
from typing import Annotated, Any

from cyclopts import Parameter

from fracas.cli.arguments import AsJson, ReportFormat
from fracas.cli.output import print_document, print_json
from fracas.engine import registry
from fracas.reports import reference


def rules(
    name: Annotated[str | None, Parameter(help="A rule set, or the id of a rule or ruling.")] = None,
    /,
    *,
    full: Annotated[bool, Parameter(help="Give the text of all of a rule set's rules and rulings.")] = False,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """List the rule sets, list one's rules and rulings, or explain one rule.

    Example: `fracas rules MF-42`
    """
    data: dict[str, Any]
    if name is None:
        document, data = reference.shelf(), {"rulesets": [_described(each) for each in registry.ruleset_ids()]}
    else:
        ruleset, entry = reference.look_up(name)
        catalogue = registry.ruleset(ruleset).catalogue
        if entry:
            document = reference.explanation(ruleset, entry)
            data = {"ruleset": ruleset, **asdict(entry), "rulings": list(map(asdict, catalogue.rulings_on(entry.id)))}
        else:
            document = reference.in_full(ruleset) if full else reference.contents(ruleset)
            data = _described(ruleset)
            data["rules"] = [asdict(rule) for rule in catalogue.rules.values()]
            data["rulings"] = [asdict(ruling) for ruling in catalogue.rulings.values()]
    if as_json:
        print_json(data)
    else:
        print_document(document, format)


def _described(ruleset: str) -> dict[str, Any]:
    catalogue = registry.ruleset(ruleset).catalogue
    about = {"title": catalogue.title, "summary": catalogue.summary, "credit": catalogue.credit}
    return {"id": ruleset, **about, "examples": list(registry.examples_of(ruleset))}
