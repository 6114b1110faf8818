# The public surface: all that a program may rely on. test_surface.py holds the product to it, word for word.
# Add to it when the product gains something. Never change or remove what a release has had.
# The app's routes are not here, since they are not public.

# For each argument: its place, and how many values it takes. `needs` names those that cannot be left out.
commands:
  ask: {needs: "TICKER,ANALYST,QUESTION", TICKER: at-1 one, ANALYST: at-2 one, QUESTION: at-3 one, --api-base: one,
    --as-of: one, --cache: one, --fresh: none, --json: none, --max-cost: one, --model: one, --out: one,
    --reader: one, --retries: one, --timeout: one, --token-budget: one}
  brief: {needs: TICKER, TICKER: at-1 one, --as-of: one, --cache: one, --feeds: one, --fresh: none, --json: none,
    --cik: one, --notes: many repeats, --out: one, --peers: many repeats}
  chat: {needs: nothing, --api-base: one, --cache: one, --host: one, --max-cost: one, --model: one, --out: one,
    --port: one, --retries: one, --timeout: one, --token-budget: one}
  check: {needs: "DOC,--source", DOC: at-1 one, --api-base: one, --html: one, --json: none, --max-cost: one,
    --model: one, --proofs: one, --retries: one, --source: many repeats, --timeout: one, --token-budget: one}
  digest: {needs: nothing, TICKER: at-1 any, --as-of: one, --json: none, --notify: one, --out: one, --watchlist: one}
  doctor: {needs: nothing, --api-base: one, --cache: one, --feeds: one, --max-cost: one, --model: one, --out: one,
    --retries: one, --timeout: one, --token-budget: one}
  moves: {needs: nothing, TICKER: at-1 any, --api-base: one, --as-of: one, --at-once: one, --cache: one,
    --debate: none, --f1: one, --f2: one, --feeds: one, --fresh: none, --json: none, --max-cost: one, --model: one,
    --cik: one, --peers: many repeats, --reader: one, --thesis: one,
    --notes: many repeats, --out: one, --personas: one, --retries: one, --timeout: one, --token-budget: one,
    --watchlist: one}
  pack: {needs: TEASER, TEASER: at-1 one, FILE: at-2 any, --api-base: one, --cache: one, --example: one,
    --fresh: none, --guidelines: many repeats, --json: none, --max-cost: one, --model: one, --out: one,
    --procedure: many repeats, --retries: one, --timeout: one, --token-budget: one, --value: one repeats}
  prune: {needs: --older-than, --cache: one, --older-than: one}
  search: {needs: "QUERY,--guidelines", QUERY: at-1 one, --guidelines: many repeats, --json: none, --top: one}
  up: {needs: nothing, --api-base: one, --at-once: one, --cache: one, --f1: one, --f2: one, --feeds: one, --host: one,
    --max-cost: one, --model: one, --no-worker: none, --notes: many repeats, --notify: one, --out: one,
    --personas: one, --port: one, --retries: one, --time: one, --timeout: one, --timezone: one, --token-budget: one,
    --reader: one, --thesis: one, --watchlist: one}

exit codes: {0: done, 1: failed, 2: bad_input, 3: partial, 130: interrupted}

variables: TIEOUT_API_BASE TIEOUT_API_KEY TIEOUT_APP_HOSTS TIEOUT_APP_PASSWORD TIEOUT_AS_OF TIEOUT_AT_ONCE
  TIEOUT_CACHE TIEOUT_CONTEXT_WINDOW TIEOUT_CREDIT_API_BASE TIEOUT_CREDIT_API_KEY TIEOUT_CREDIT_CONTEXT_WINDOW
  TIEOUT_CREDIT_MODEL TIEOUT_DEBATE TIEOUT_ENGINE_DIR TIEOUT_F1 TIEOUT_F2 TIEOUT_FEEDS TIEOUT_FEED_TIMEOUT
  TIEOUT_FRESH TIEOUT_GDELT_URL TIEOUT_HOME TIEOUT_HOST TIEOUT_MAX_COST TIEOUT_MODEL TIEOUT_NOTES TIEOUT_NOTIFY
  TIEOUT_NOTIFY_DIGEST TIEOUT_OUT TIEOUT_PERSONAS TIEOUT_POLYMARKET_URL TIEOUT_PORT TIEOUT_REDDIT_CLIENT_ID
  TIEOUT_REDDIT_CLIENT_SECRET TIEOUT_REDDIT_URL TIEOUT_REDDIT_USER TIEOUT_RETRIES TIEOUT_RSS TIEOUT_SEC_CONTACT
  TIEOUT_SEC_URL TIEOUT_TEMPERATURE TIEOUT_THREADS TIEOUT_TIME TIEOUT_TIMEOUT TIEOUT_TIMEZONE TIEOUT_TOKEN_BUDGET
  TIEOUT_READER TIEOUT_READER_API_BASE TIEOUT_READER_API_KEY TIEOUT_READER_CONTEXT_WINDOW TIEOUT_THESIS
  TIEOUT_WATCHLIST TIEOUT_WIKIPEDIA_URL

# `bus` is an AgentBus, `chat` comes from credit_chat, and `report` from check. A default follows its `=`.
python:
  attributes:
    AgentMessage: failed from_agent query response timestamp to_agent
    SectionDraft: agent_queries content name
    TieoutError: fix problem
    bus: messages
    chat: context id
    report: claims fallback findings model_dump ok score
  keys:
    chat.context: analysis approvals compliance_checks compliance_result current_section_index drafts example_filename
      example_text format out_of_date requirements structure teaser_filename teaser_text
    chat.process_message: action agent_communication next_suggestion outcome requires_approval response thinking
  names:
    tieout: AgentBus AgentMessage check
    tieout.errors: Cancelled InputError StorageError TieoutError
    tieout.flows: bus_query credit_chat credit_pack strategy_moves
  signatures:
    bus.clear: {needs: nothing}
    bus.get_log_formatted: {needs: nothing}
    bus.query: {needs: "from_agent,to_agent,query", from_agent: at-1, to_agent: at-2, query: at-3, context: at-4 =None}
    bus.query_all: {needs: questions, questions: at-1, context: at-2 =None}
    bus.register_responder: {needs: "name,responder", name: at-1, responder: at-2}
    chat.process_message: {needs: text, text: at-1, files: at-2 =None, on_thinking: at-3 =None}
    tieout.check: {needs: "text,sources", text: at-1, sources: at-2, model: keyword =None, proofs: keyword =None,
      api_base: keyword =None, api_key: keyword =None, timeout: keyword =None, retries: keyword =None,
      context_window: keyword =None, max_cost: keyword =None, token_budget: keyword =None}
    tieout.documents.read_document: {needs: path, path: at-1}
    tieout.flows.bus_query: {needs: "from_agent,to_agent,query,context_ref", from_agent: at-1, to_agent: at-2,
      query: at-3, context_ref: at-4}
    tieout.flows.credit_chat: {needs: nothing, deal_id: at-1 =None, api_base: "keyword =''", model: "keyword =''"}
    tieout.flows.credit_pack: {needs: teaser, teaser: at-1, files: "at-2 =[]", api_base: "keyword =''",
      blocks: keyword =False, budget: "keyword =''",
      cache: "keyword =''", example: "keyword =''", fresh: keyword =None, guidelines: "keyword =[]",
      max_cost: keyword =None, model: "keyword =''", out: "keyword =''", procedure: "keyword =[]",
      retries: keyword =None, timeout: keyword =None, token_budget: keyword =None, values: "keyword =[]"}
    tieout.flows.strategy_moves: {needs: ticker, ticker: at-1, as_of: at-2 =None, f1_financial_inference: "at-3 =''",
      f2_trend_inference: "at-4 =''", api_base: "keyword =''", cache: "keyword =''", debate: keyword =None,
      blocks: keyword =False, budget: "keyword =''", cik: keyword =None, peers: "keyword =[]",
      reader: "keyword =''", thesis: "keyword =[]",
      feeds: "keyword =''", fresh: keyword =None, max_cost: keyword =None, model: "keyword =''", notes: "keyword =[]",
      out: "keyword =''", personas: "keyword =''", retries: keyword =None, timeout: keyword =None,
      token_budget: keyword =None}

# Servers and prefect.yaml files hold these entrypoints and names. Each has the types that its form takes.
flows:
  tieout.flows.credit.credit_pack as credit_pack: {api_base: string, cache: string, example: string,
    blocks: boolean, budget: string,
    files: list string, fresh: boolean, guidelines: list string, max_cost: number, model: string, out: string,
    procedure: list string, retries: number, teaser: string, timeout: number, token_budget: number,
    values: list string}
  tieout.flows.digest.watchlist_digest as watchlist_digest: {as_of: string, notify: string, out: string,
    tickers: list string, wait: number}
  tieout.flows.strategy.strategy_moves as strategy_moves: {api_base: string, as_of: string, cache: string,
    debate: boolean, f1_financial_inference: string, f2_trend_inference: string, feeds: string, fresh: boolean,
    blocks: boolean, budget: string, cik: number, peers: list string, reader: string, thesis: list string,
    max_cost: number, model: string, notes: list string, out: string, personas: string, retries: number,
    ticker: string, timeout: number, token_budget: number}

blocks:
  tieout-alerts: digest notify
  tieout-feeds: feeds reddit_client_id reddit_client_secret rss sec_contact sec_url
  tieout-model: api_base api_key max_cost model reader retries timeout token_budget
  tieout-personas: personas
  tieout-storage: aws_credentials cache out

# The keys of the files that people write.
files:
  personas: id levers name system_prompt themes
  watchlist: cik f1 f2 feeds max_cost notes peers personas thesis ticker time timezone token_budget

# What --json prints. Each object goes by its path, and a field by its types, or else by the values that it can have.
json:
  ask:
    .: {format: number, agent_id: string, answer: string, as_of: string, declined: boolean, model: string,
      move_id: string, persona: string, question: string, sources: list object, ticker: string, tie_out: object,
      unverified: list}
    .sources: {section: string, source: string, text: string}
    .tie_out: {derived: number, proposed: number, tied: number, unsupported: number}
  brief:
    .: {format: number, as_of: string, cik: number, company: string, currency: string, feeds: list object,
      folder: string, periods: list object, ticker: string, trailing: object, warnings: list string}
    .feeds: {detail: string, items: number, name: string, status: string}
    .periods: {derived: list, end: string, filing: string, kind: string, label: string, start: string, values: object}
    .periods.values: {net_income: number, operating_cash_flow: number, revenue: number}
    .trailing: {derived: list, end: string, filing: string, kind: string, label: string, start: string, values: object}
    .trailing.values: {net_income: number, operating_cash_flow: number, revenue: number}
  check:
    .: {format: number, claims: list object, fallback: string, findings: list object, ok: boolean}
    .claims: {end: number, passages: list object, reason: string, start: number, text: string,
      verdict: contradicted opinion supported unchecked unsupported}
    .claims.passages: {cells: list string, end: number, group: string, headers: list string, headings: list string,
      id: string, lead: string, page: number null, section: string, source: string, start: number, text: string,
      unit: string}
    .findings: {checked_by: reader rules supplied, end: number, kind: figure quote, passages: list object,
      proof: null object, reason: string, start: number, text: string, verdict: derived proposed tied unsupported}
    .findings.passages: {cells: list string, end: number, group: string, headers: list string, headings: list string,
      id: string, lead: string, page: number null, section: string, source: string, start: number, text: string,
      unit: string}
  digest:
    .: {format: number, as_of: string, tickers: list object}
    .tickers: {amount: list number, as_of: string, broken: list string,
      company: string, has_report: boolean, highlights: list string,
      news: changed first unchanged null, summary: string, ticker: string, to_review: number, top: list object,
      trouble: crashed damaged failed not_started partial under_way null, why: string}
    .tickers.top: {move_id: string, outcome: string, persona: string, risk_level: high low medium, title: string}
  moves:
    .: {format: number, as_of: string, committee: object null, company: string, files: object, finished: string,
      id: string, model: string, move_suggestions: list object, small_model: boolean, status: complete failed partial,
      reader: string, status_updates: list object, ticker: string, usage: object, warnings: list string}
    .committee: {changes: object null, conflicts: list object, debates: list object, groups: list object,
      chaired: boolean, short_list: list object, signposts: list object, track_records: list object}
    .committee.changes: {events: list object, figures: list object, moves: list object, passages_gone: number,
      since: string}
    .committee.changes.events: {section: string, source: string, text: string}
    .committee.changes.figures: {now: string, passage: string, source: string, subject: string, was: string}
    .committee.changes.moves: {earlier_title: string, in_doubt: boolean, move_id: string,
      outcome: dropped kept new revised, persona: string, replaced: boolean, since: string null, title: string,
      why: string}
    .committee.conflicts: {about: string, move_ids: list string}
    .committee.debates: {answer: string, challenge: string, challenger: string, move_id: string, tie_out: object,
      held: string null, outcome: revised stands withdrawn null, rewritten: boolean}
    .committee.debates.tie_out: {derived: number, proposed: number, tied: number, unsupported: number}
    .committee.groups: {about: string, move_ids: list string}
    .committee.short_list: {move_id: string, plan: string, reasons: list string, rubric: object}
    .committee.short_list.rubric: {agreement: number, new_evidence: number, size: number}
    .committee.signposts: {known_until: string null, move_id: string, persona: string, quote: string, set_on: string,
      signpost: object, since: string, source: string, status: broken expired held holding open unwatched,
      title: string, why: string}
    .committee.signposts.signpost: {by: string null, metric: string, period: quarter trailing year,
      stays: above below null, text: string, threshold: string}
    .committee.track_records: {broken: number, held: number, persona: string}
    .move_suggestions: {agent_id: string, content: string, error: string, move_id: string, parsing_failed: boolean,
      persona: string, risk_level: high low medium, status: failed needs_review ok parsing_failed, ticker: string,
      payoff: object null, tie_out: object, title: string}
    .move_suggestions.payoff: {cost: object null, currency: string, faulty: boolean, only_once: boolean,
      effect_on: [cash flow, profit, revenue],
      why_not: string, yearly_effect: object null}
    .move_suggestions.payoff.cost: {base: number, formula: string, high: number, low: number,
      share_of_operating_income: number null, share_of_revenue: number null, shown: string}
    .move_suggestions.payoff.yearly_effect: {base: number, formula: string, high: number, low: number,
      share_of_operating_income: number null, share_of_revenue: number null, shown: string}
    .move_suggestions.tie_out: {derived: number, proposed: number, tied: number, unsupported: number}
    .status_updates: {agent_id: string, artifacts: list string, event: agent_complete layer_complete, layer: number,
      move_count: number, persona: string, status: done, total_moves: number}
    .usage: {calls: number, cost_usd: number null, input_tokens: number, output_tokens: number}
  "moves, not run":
    .: {format: number, as_of: string, error: string, files: object, model: string, move_suggestions: list,
      status: string, status_updates: list, ticker: string, usage: object}
    .usage: {calls: number, cost_usd: number, input_tokens: number, output_tokens: number}
  pack:
    .: {format: number, approvals: list object, approved: boolean, compliance_checks: list object,
      conflicts: list object, frameworks: list string, messages: list object, model: string,
      not_assessed: list string, open_points: list object, ratios: list object, requirements: list object,
      sections: list object, sensitivities: list object, small_model: boolean, sources: list object,
      status: complete partial, terms: list object, teaser_sha256: string, title: string, usage: object,
      capital: null object, debt_model: null object, debt_schedule: list object, rating: object, recommendation: null
      object, sizing: object, spreads: list object}
    .capital: {basis: string, minimum: number, risk_weight: number, weighted_assets: number}
    .debt_model: {columns: list string, currency: string, rows: object, title: string}
    .debt_schedule: {balance: number, interest: number, principal: number, year: number}
    .rating: {bands: object, expected_loss: null number, grade: null string, lgd: null number, pd: null number, score:
      null number}
    .recommendation: {outcome: approve approve_on_conditions defer not_as_proposed reduce, reasons: list string, text:
      string}
    .sizing: {bound_by: null string, caps: list object, cures: list object, max_amount: null number, not_sized: list
      string}
    .sizing.caps: {amount: number, criterion: string, level: MUST SHOULD, limit: string, rule: object}
    .sizing.caps.rule: {end: number, page: null number, quote: string, section: string, source: string, start: number}
    .sizing.cures: {changes: list string, limit_id: string}
    .spreads: {columns: list string, currency: string, rows: object, title: string}
    .approvals: {at: string, checkpoint: string}
    .compliance_checks: {by_model: boolean, consequence: string, would_fail: boolean,
      applies_to: string, criterion: string, evidence: list object, headroom: string,
      level: MUST SHOULD, limit: string, limit_id: string, quoted: boolean, reason: string, rule: object,
      status: FAIL N/A PASS REVIEW, value: string}
    .compliance_checks.evidence: {end: number, page: number null, quote: string, section: string, source: string,
      start: number}
    .compliance_checks.rule: {end: number, page: number null, quote: string, section: string, source: string,
      start: number}
    .conflicts: {label: string, name: string, note: string, sides: list object}
    .conflicts.sides: {basis: actual covenant estimate pro_forma projected stressed, computed: boolean, doubt: string,
      facility: string, formula: string, id: string, party: borrower guarantor property sponsor target,
      rounding: string,
      chosen: boolean, citation: object, disputed: boolean, kind: covenant projection value,
      label: string, name: string, number: string null, period: string, unit: string, value: string}
    .conflicts.sides.citation: {end: number, page: number null, quote: string, section: string, source: string,
      start: number}
    .messages: {cached: boolean, failed: boolean, from_agent: string, query: string, response: string,
      run_id: string null, sources: list string, timestamp: string, to_agent: string}
    .open_points: {
      kind: breach dispute figures missing not_assessed out_of_date reading requirement review unverified wording,
      text: string}
    .ratios: {inputs: list object, label: string, name: string, note: string, pieces: list object, shown: string,
      value: number null, working: string}
    .ratios.inputs: {end: number, page: number null, quote: string, section: string, source: string, start: number}
    .ratios.pieces: {citation: object null, words: string}
    .ratios.pieces.citation: {end: number, page: number null, quote: string, section: string, source: string,
      start: number}
    .requirements: {category: string, citation: object null, name: string, note: string,
      priority: critical important supporting, rule: object null, status: filled open, term: string, value: string,
      why: string}
    .requirements.citation: {end: number, page: number null, quote: string, section: string, source: string,
      start: number}
    .requirements.rule: {end: number, page: number null, quote: string, section: string, source: string, start: number}
    .sections: {citations: list object, content: string, edited: boolean, name: string, notes: list string,
      questions: list string, status: approved draft missing out_of_date, unverified: list string,
      checked_by: reader rules supplied, proofs: list object, words: string}
    .sections.citations: {end: number, page: number null, quote: string, section: string, source: string,
      start: number}
    .sensitivities: {headroom: string, limit: string, ratio: string, scenario: string,
      status: FAIL N/A PASS REVIEW null, value: string, working: string}
    .sources: {name: string, role: deal entries example guidelines procedure teaser workings}
    .terms: {basis: actual covenant estimate pro_forma projected stressed, computed: boolean, doubt: string,
      facility: string, formula: string, id: string, party: borrower guarantor property sponsor target,
      rounding: string,
      chosen: boolean, citation: object, disputed: boolean, kind: covenant projection value, label: string,
      name: string, number: string null, period: string, unit: string, value: string}
    .terms.citation: {end: number, page: number null, quote: string, section: string, source: string, start: number}
    .usage: {calls: number, cost_usd: number null, input_tokens: number, output_tokens: number}
  search:
    .: {format: number, results: list object}
    .results: {page: number, score: number, section: string, source: string, text: string}
