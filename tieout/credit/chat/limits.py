"""Changes to the policy's rules. They hold for every deal on the same guidelines."""

from tieout.credit import policy
from tieout.credit.chat import actions
from tieout.credit.chat.actions import Action
from tieout.credit.context import Context
from tieout.credit.desk import policy_shelf
from tieout.credit.papers import having
from tieout.credit.policy.records import Policy, Rule
from tieout.credit.standing import policy_of


def described_rules(context: Context) -> dict[str, str]:
    """By id, as the model that reads a message is shown them."""
    read = policy_of(context)
    return {
        rule.id: ", ".join(
            filter(None, (rule.criterion, "struck out" * (rule in read.struck), rule.shown, rule.applies_to))
        )
        for rule in (*read.rules, *read.struck)
    }


def quotes_of_rules(context: Context) -> dict[str, str]:
    """By id, the words that each rule was read from. An id holds only while the same rules are loaded."""
    read = policy_of(context)
    return {rule.id: (rule.original or rule).rule.quote for rule in (*read.rules, *read.struck)}


def change_limit(context: Context, action: actions.OF_LIMITS) -> tuple[str, list[Action]]:
    """What to tell the user, and how to take it back."""
    place, before = (having(context.papers, "guidelines"), policy_shelf()), policy_of(context)
    match action:
        case actions.AddLimit():
            policy.add_limit(*place, action.words)
        case actions.CorrectLimit():
            policy.correct_limit(*place, action.limit, action.value)
        case actions.StrikeLimit():
            policy.correct_limit(*place, action.limit, None)
        case actions.RestoreLimit():
            policy.restore_limit(*place, action.limit)
        case actions.CarryOver():
            policy.carry_over(*place, action.offer)
        case actions.RemoveLimit():
            gone = next((each for each in (*before.rules, *before.struck) if each.id == action.limit), None)
            policy.remove_limit(*place, action.limit)
            words = (gone.original or gone).rule.quote if gone else ""
            return f"Removed: {words}", [actions.AddLimit(words=words)]
    after = policy_of(context)
    changed = [each for each in after.rules if each not in before.rules]
    struck = [each for each in after.struck if each not in before.struck]
    said = [
        *(f"{each.criterion} is now {each.shown}" for each in changed),
        *(f"{each.criterion} is struck out" for each in struck),
    ]
    inverse = [_back(each, before) for each in (*changed, *struck)[:1]]
    if isinstance(action, actions.AddLimit):
        return f"Added, for every deal on these guidelines: {action.words}", inverse
    if not said:
        return "The limit already stands so.", inverse
    return f"{'; '.join(said)}, for every deal on these guidelines.", inverse


def _back(rule: Rule, before: Policy) -> Action:
    if any(each.id == rule.id for each in before.struck):
        return actions.StrikeLimit(limit=rule.id)
    if not (old := next((each for each in before.rules if each.id == rule.id), None)):
        return actions.RemoveLimit(limit=rule.id)
    if old.original:
        return actions.CorrectLimit(limit=rule.id, value=old.shown)
    return actions.RestoreLimit(limit=rule.id)
