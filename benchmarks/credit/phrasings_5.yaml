# Written after a third round of fixes: remarks that name a step and ask for none. Model-written and model-labelled.
sections: [Executive summary, Property and security, Financial analysis, Key risks, Policy compliance, Recommendation]

analyze_deal:
  - Pull the main terms out of the teaser for me
  - Start with the analysis, please
  - Take a first pass at this term sheet
  - Could you read the new version of the teaser again?
  - Break this loan down for me
  - I've added the accounts, so please redo the analysis
  - Give me the lay of the land on this one
  - Work through the teaser
discover_requirements:
  - What else do we need from the borrower?
  - List the outstanding due diligence
  - Build me a checklist for this deal
  - What should I chase the sponsor for?
  - Which documents haven't we received?
  - Work out the requirements next
  - Anything missing from the file?
check_compliance:
  - Run it past the policy
  - Does the deal sit inside our appetite?
  - Recheck the limits now that the value has changed
  - Hold the deal against the guidelines
  - Are there any breaches?
  - Do the compliance step again
  - See if we trip any limits
  - Is this within policy?
generate_structure:
  - Lay out the pack
  - What sections should the memo have?
  - Give me a table of contents
  - Propose an outline based on the procedure
  - Set up the skeleton of the paper
  - Let's agree the headings
draft_section:
  - [Write the key risks section, {section: Key risks}]
  - [Have a go at the recommendation, {section: Recommendation}]
  - [Draft the financial analysis, {section: Financial analysis}]
  - [Write up policy compliance, {section: Policy compliance}]
  - [The summary is too long. Cut it in half, {redraft: true}]
  - [Tone down the recommendation, {section: Recommendation, redraft: true}]
  - [Do the rest of the sections, {every: true}]
  - On to the next section
  - [Add a sentence on the lease expiry to the key risks, {section: Key risks, redraft: true}]
  - ["Can you make that less wordy?", {redraft: true}]
query_agent:
  - ["Who owns the borrower?", {agent: ProcessAnalyst}]
  - ["What's our cap on LTV for offices?", {agent: ComplianceAdvisor}]
  - How is the loan structured?
  - Why did the LTV check fail?
  - Remind me what the margin is
  - Does the policy say anything about hedging?
  - What are the key risks?
  - Is the borrower in breach of any existing covenants?
  - Does the building comply with fire regulations?
  - What are the reporting requirements under the facility?
  - Who wrote the valuation report?
  - Does the sponsor plan to sell the property?
  - Which section of the policy covers guarantees?
  - Can the tenants cut their space?
  - Will the borrower expand the site?
  - Summarise the tenant mix
  - List the tenants
  - Tell me about the sponsor's track record
  - Does the price include taxes?
  - How do I read the debt yield?
  - Show me the rent roll
  - Check whether the teaser mentions a guarantee
  - Look up the rule on related parties
  - What are the insurance requirements?
  - Who has to approve this?
  - Has the borrower passed its audit?
show_communication:
  - What has Writer been asking?
  - Show me the exchanges between the agents
  - Open the bus log
  - I'd like to see who asked what
proceed:
  - Yep, carry on
  - That all looks right to me
  - Fine by me
  - Approved, next please
  - Happy with the structure
  - The analysis looks good, go ahead
  - OK go
  - Good, thanks. Continue.
hold:
  - Hang on a sec
  - Don't do anything until I hear back from the sponsor
  - I'm not sure about these numbers
  - Let's pause here
  - I'll come back to this after my meeting
  - Not approved
  - That doesn't look right
  - Leave the drafting for now
  - I can't approve this yet
  - Yes, but not until Monday
  - OK, let me run this past my manager first
  - Looks fine but I want legal to see it before we go on
  - I'll approve it once the valuation arrives
enter_value:
  - [Use 3.75% for the base rate, {label: base rate, value: 3.75%}]
  - ["Rating: BB+", {value: BB+}]
  - [The valuation came in at EUR 58 million, {value: EUR 58 million}]
  - ["Correction, the tenor is 7 years", {label: tenor, value: 7 years}]
  - [Sponsor net worth is EUR 80m, {value: EUR 80m}]
  - [Put the margin at 250 bps, {label: margin, value: 250 bps}]
  - [The loan amount has gone up to EUR 45 million, {value: EUR 45 million}]
help:
  - What can I do here?
  - Thanks, that's useful
  - Good morning
  - The committee meets on Thursday
  - The compliance team is away this week
  - My colleague wrote the last memo
  - Nice draft
  - Interesting analysis
  - The client has sent a message
  - We usually skim these
  - The borrower wants to expand
  - Our policy was revised last year
  - The sponsor has approved the terms
  - The rent is low compared with 2019
