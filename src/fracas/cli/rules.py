"""`fracas rules`."""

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
        document, data = reference.shelf(), {"rulesets": list(map(reference.ruleset_data, registry.ruleset_ids()))}
    else:
        ruleset, entry = reference.look_up(name)
        if entry:
            document, data = reference.explanation(ruleset, entry), reference.rule_data(ruleset, entry)
        else:
            document = reference.in_full(ruleset) if full else reference.contents(ruleset)
            data = reference.ruleset_data(ruleset, with_rules=True)
    if as_json:
        print_json(data)
    else:
        print_document(document, format)
