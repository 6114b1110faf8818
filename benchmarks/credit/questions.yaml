# More questions on the documents of ../shared/corpus/credit, model-labelled, written before the code that answers.
# An answer is right if it matches `holds`. Without `holds`, the documents do not say.
deals/meridian-packaging.pdf:
  - {ask: "What is the margin on the revolver?", holds: "325", pages: [2]}
  - {ask: "What was capex in FY2023?", holds: '31\.0|\$31', pages: [3]}
  - {ask: "Who owns the company?", holds: Keller, pages: [2]}
  - {ask: "How many people does the borrower employ?", holds: "2,400", pages: [2]}
  - {ask: "What is the minimum liquidity covenant?", holds: '\$30', pages: [1, 4, 5, 6]}
  - {ask: "What revenue is projected for 2027?", holds: "791", pages: [3]}
  - {ask: "Who is the borrower's auditor?"}
  - {ask: "What was net income in FY2025?"}
deals/so-good-term-sheet.docx:
  - {ask: "Who guarantees the loan?", holds: Sterling}
  - {ask: "How many apartments will be built?", holds: "250"}
  - {ask: "Is there a floor on SOFR?", holds: '0\.50%|50\)? basis'}
  - {ask: "What is the project's net operating income?"}
  - {ask: "What is the property worth?"}
deals/metropolitan.txt:
  - {ask: "Where is the property?", holds: Austin}
  - {ask: "What is the LTV covenant?", holds: "75%"}
  - {ask: "What is the deal's LTV?"}
deals/acquisition.txt:
  - {ask: "How much is being paid for the target?", holds: '\$850'}
  - {ask: "Which law governs the agreement?", holds: New York}
  - {ask: "What is the borrower's EBITDA?"}
guidelines/eba-gl-2020-06.pdf:
  - {ask: "Until when may missing data on existing borrowers be collected?", holds: 30 June 2024, pages: [11, 18]}
  - {ask: "Which earlier guidelines are repealed?", holds: "2015/11", pages: [6, 18]}
  - {ask: "What is the minimum debt service coverage ratio?"}
guidelines/loan-underwriting-policy.md:
  - {ask: "What is the lowest credit score allowed for a residential mortgage?", holds: "620"}
  - {ask: "What is the quorum of the Executive Credit Committee?", holds: "5 members"}
  - {ask: "What is the policy on lending to crypto exchanges?"}
# Fictional, and beside this file.
heron.md:
  - {ask: "Who is the borrower?", holds: 'Harrow Cold Stores', pages: [1]}
  - {ask: "what's the loan amount", holds: 'GBP 48m', pages: [1]}
  - {ask: "How is the revolver priced?", holds: '2\.60%', pages: [1]}
  - {ask: "What is the tenor?", holds: '4 years', pages: [1]}
  - {ask: "What was revenue in 2023?", holds: '81\.5', pages: [2]}
  - {ask: "What is the ICR in the downside scenario?", holds: '2\.85x', pages: [2]}
  - {ask: "What is the LTV covenant?", holds: 'Once the depots are let', pages: [3]}
  - {ask: "What is the leverage covenant in 2026?", holds: '4\.50x', pages: [3]}
  - {ask: "What are the main risks?", holds: 'One grocer', pages: [3]}
  - {ask: "What was revenue in FY2021?"}
  - {ask: "what is the moody's rating"}
  - {ask: "What is the LTV?"}
  - {ask: "How much liquidity does it have?"}
  - {ask: "What are the depots worth?"}
  - {ask: "What is Tesco's share of the fees?"}
  - {ask: "Who is the chief executive?"}
  - {ask: "Which football club does it back?"}
