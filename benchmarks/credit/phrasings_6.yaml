# Written after a fourth round of fixes, in the manner of the fifth set. Model-written and model-labelled.
sections: [Executive summary, Sponsor, Financial analysis, Market, Risks and mitigants, Recommendation]

analyze_deal:
  - Please go over the term sheet
  - Extract the terms
  - We've replaced the teaser. Analyse it again
  - What have we got here?
  - Summarize this proposal
  - Kick off the analysis
discover_requirements:
  - What's still outstanding?
  - Draw up the list of things we need
  - Find the gaps
  - What information is missing for committee?
  - Refresh the requirements
check_compliance:
  - Test it against the lending rules
  - Does it meet our criteria?
  - I changed the value, so check compliance again
  - Any policy issues?
  - Run the limits
  - Compare the deal with the policy
generate_structure:
  - Outline the credit paper
  - How should the pack be organised?
  - Create the section list
  - Plan the sections
draft_section:
  - [Write the market section, {section: Market}]
  - [Draft the sponsor part next, {section: Sponsor}]
  - [Shorten the executive summary, {section: Executive summary, redraft: true}]
  - [Mention the break clause in the risks section, {section: Risks and mitigants, redraft: true}]
  - [Finish the pack, {every: true}]
  - [Rewrite that in plain English, {redraft: true}]
  - [Drop the last sentence, {redraft: true}]
  - Start drafting
query_agent:
  - How old is the building?
  - Is a personal guarantee required?
  - What are the equity requirements for developers?
  - Does the teaser include a rent roll?
  - See if the valuation mentions flooding
  - Has the sponsor ever defaulted?
  - What's the plan if the anchor tenant leaves?
  - Explain the cash sweep
  - Give me the interest cover
  - What does the policy require for hotels?
  - Which covenant is tightest?
  - Is the company structured as a partnership?
  - Find the maturity date
  - Who can waive the tenor limit?
  - Did the borrower cut its dividend?
  - I wonder whether the rents are indexed
  - Does the loan include a capex tranche?
  - Verify that the sponsor owns the land
show_communication:
  - Show the agent log
  - What did the agents discuss?
  - Let me see the messages
proceed:
  - Great, keep going
  - All good here
  - Yes please
  - I approve
  - That works. Next.
  - Sure, why not
hold:
  - Not so fast
  - Give me ten minutes
  - I disagree with this
  - Stop there
  - Don't approve that
  - We shouldn't go further until legal replies
  - OK, but hold the drafting
  - I need to think about it
  - Yes, once the sponsor confirms
enter_value:
  - [The base rate is now 3.6%, {label: base rate, value: 3.6%}]
  - [Set the value to GBP 71m, {label: value, value: GBP 71m}]
  - [NOI fell to EUR 3.9 million, {label: NOI, value: EUR 3.9 million}]
  - [Assume a tenor of 6 years, {label: tenor, value: 6 years}]
  - ["Guarantor: Orlane Holdings", {label: Guarantor, value: Orlane Holdings}]
help:
  - Hi there
  - How does this work?
  - The analysis is done
  - We removed a tenant from the schedule yesterday
  - The outline was my idea
  - Legal will draft the facility agreement
  - The advisor is on holiday
  - Great summary
  - The sponsor improved its offer
  - Rents rose in 2024
  - I wrote to the borrower
  - The committee approved a similar loan in 2023
