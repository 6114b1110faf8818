"""Changes to the policy's rules. They hold for every deal on the same guidelines."""

from tieout.credit.chat import actions
from tieout.credit.chat.actions import Action
from tieout.credit.context import Context
from tieout.credit.desk import policy_shelf
from tieout.credit.papers import having
from tieout.credit.policy import add_limit, correct_limit, shelved_policy
from tieout.credit.policy.records import Rule
from tieout.errors import InputError

_SHARED = "for every deal on these guidelines"


def described_rules(context: Context) -> dict[str, str]:
    """By id, as the model that reads a message is shown them."""
    standing, struck = _rules(context)
    return {
        id: ", ".join(
            filter(
                None,
                (rule.criterion, getattr(rule, "shown", ""), rule.applies_to, "struck out" * (id in struck)),
            )
        )
        for id, rule in (standing | struck).items()
    }


def change_limit(context: Context, action: actions.OF_LIMITS) -> tuple[str, list[Action]]:
    """What to tell the user, and how to take it back."""
    papers, shelf = having(context.papers, "guidelines"), policy_shelf()
    standing, struck = _rules(context)
    if isinstance(action, actions.AddLimit):
        add_limit(papers, shelf, action.words)
        added = (id for id in _rules(context)[0] if id not in standing)
        return f"Added, {_SHARED}: {action.words}", [actions.StrikeLimit(limit=id) for id in added]
    if not (rule := (standing | struck).get(id := action.limit.strip().upper())):
        raise InputError(
            f"The policy has no limit {action.limit!r}.", "Check compliance, and then review the limits."
        )
    shown = getattr(rule, "shown", "")
    value = None if isinstance(action, actions.StrikeLimit) else getattr(action, "value", shown)
    correct_limit(papers, shelf, id, value)
    back = actions.StrikeLimit(limit=id) if id in struck else actions.CorrectLimit(limit=id, value=shown)
    return f"{rule.criterion} is {f'now {value}' if value else 'struck out'}, {_SHARED}.", [back]


def _rules(context: Context) -> tuple[dict[str, Rule], dict[str, Rule]]:
    """Those that stand, and those that are struck out. There are none until the guidelines have been read."""
    if not (policy := shelved_policy(having(context.papers, "guidelines"), policy_shelf())):
        return {}, {}
    return {rule.id: rule for rule in policy.rules}, {rule.id: rule for rule in policy.struck}
