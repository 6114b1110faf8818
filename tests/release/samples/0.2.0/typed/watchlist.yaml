timezone: America/New_York
tickers:
  - KSTL
  - {ticker: WREN.L, time: 4:15 pm, timezone: Europe/London, feeds: none, max_cost: 0.5, token_budget: 9000,
     f1: "s3://research/{ticker}/f1.md", f2: "s3://research/{date}.md", notes: [s3://research/call.md]}
