# Written after a fifth round of fixes, in the manner of the fifth set. Model-written and model-labelled.
sections: [Executive summary, Borrower, Financial analysis, Collateral, Risks, Recommendation]

analyze_deal:
  - Go ahead and analyse the teaser
  - Read the proposal and tell me the key terms
  - Please redo the deal analysis
  - I'd like an overview of this transaction
  - Dig into the term sheet
discover_requirements:
  - What do we need for approval?
  - Identify the missing information
  - Put together the checklist
  - Now the requirements
check_compliance:
  - Check it against the rulebook
  - Are we within our limits?
  - Rerun compliance with the new value
  - Does anything breach policy?
  - The compliance check, please
generate_structure:
  - Suggest a structure for the pack
  - Make the outline
  - Which sections do we need?
draft_section:
  - [Draft the collateral section, {section: Collateral}]
  - ["Could you write the recommendation?", {section: Recommendation}]
  - [Expand the risks, {section: Risks, redraft: true}]
  - [The borrower section is too vague, {section: Borrower, redraft: true}]
  - [Write everything that is left, {every: true}]
  - [Make it more formal, {redraft: true}]
  - Next section please
query_agent:
  - What is the interest rate?
  - Who are the shareholders?
  - Is there a prepayment fee?
  - What are the collateral requirements for SMEs?
  - Does the lease include a break option?
  - Can we lend to hotels?
  - Show me the covenants
  - Confirm that the rate is fixed
  - How was the DSCR worked out?
  - Tell me whether the site is freehold
  - Does the borrower plan to add a warehouse?
  - Is the valuation missing a signature?
  - What did the auditors highlight?
  - Review the break clause for me
show_communication:
  - Display the communication log
  - What did Writer ask the advisor?
proceed:
  - Yes, go on
  - Looks good to me
  - The structure is fine
  - Accepted
  - Perfect, continue
hold:
  - Wait a moment
  - No, that's wrong
  - Fine, provided the guarantee is signed
  - OK as long as the rent holds
  - Approved subject to the survey
  - Not today
  - Go ahead when I say so
  - Please don't redraft anything
enter_value:
  - [The margin is 2.4%, {label: margin, value: 2.4%}]
  - [Change the loan amount to EUR 40 million, {label: loan amount, value: EUR 40 million}]
  - [EBITDA came in at $12.1m, {label: EBITDA, value: $12.1m}]
  - ["net worth = EUR 31m", {label: net worth, value: EUR 31m}]
help:
  - Hello
  - Thank you very much
  - The auditors added a qualification
  - Our committee prefers short packs
  - Tenants expanded last spring
  - Risk rewrote the policy in March
  - We discussed the structure with the sponsor
  - Good analysis
  - Occupancy was lower before 2022
  - Compliance are happy
  - Someone else will write the recommendation
  - Interest rates are going up
