- {name: Bondholder, id: lender, system_prompt: You care that debts are repaid.}
- name: Activist
  system_prompt: You press boards to return idle cash.
  themes: [cash, net income, revenue]
  levers: ["repay, refinance", "raise, cut", "sell, close"]
