"""The words that tell news of a company from news of apples and visas."""

LEGAL_FORMS = (
    "inc incorporated corp corporation co company companies ltd limited plc llc lp nv sa spa ag se ab asa "
    "oyj adr ads & and"
)
# Headlines leave these off the end of a name.
DESCRIPTORS = (
    "holding holdings group trust technology technologies platforms systems communications international "
    "enterprises wholesale motor financial services pharmaceuticals therapeutics brands worldwide com"
)
# These name nobody without the word that follows.
VAGUE = (
    "american first general global national united universal new republic principal prudential regions "
    "citizens progressive southern equitable coherent"
)

# What the press calls a company whose filed name it seldom uses.
BRANDS = {
    "AMD": ("AMD",),
    "BRK.A": ("Berkshire",),
    "BRK.B": ("Berkshire",),
    "DIS": ("Disney",),
    "GOOG": ("Google",),
    "GOOGL": ("Google",),
    "GS": ("Goldman",),
    "IBM": ("IBM",),
    "JPM": ("JPMorgan", "JP Morgan"),
    "LLY": ("Lilly",),
    "META": ("Facebook", "Instagram"),
    "PGR": ("Progressive Insurance",),
    "SCHW": ("Schwab",),
    "TSM": ("TSMC",),
    "UPS": ("UPS",),
    "XOM": ("Exxon", "ExxonMobil"),
}

# A name of one word counts only beside one of these.
BUSINESS = (
    r"stocks?|shares?|shareholders?|investors?|investments?|invests?|earnings|revenues?|profits?"
    r"|sales|margins?|dividends?|buybacks?|guidance|outlook|forecasts?|results|quarter(?:ly)?|q[1-4]"
    r"|analysts?|(?:up|down)grade[sd]?|valuation|market (?:cap|value|share)|wall street|nasdaq|nyse"
    r"|ipo|bonds?|debt|[bm]illion|trillion|company|corp|ceo|cfo|executives?|board|layoffs?|job cuts"
    r"|workers|employees|union|strike|acqui\w+|merger|buys?|sells?|deal|stake|partner\w*|contract"
    r"|suppl(?:y|ier|iers)|factory|plant|production|stores?|retail\w*|customers?|pric(?:e|es|ing)"
    r"|launch\w*|unveil\w*|announc\w+|releases?|recalls?|outage|breach|lawsuit|sue[sd]?|court"
    r"|settle\w*|fined?|probe|antitrust|regulat\w+|tariffs?|exports?|patents?|rivals?|ai|chips?|cloud"
    r"|software|apps?|devices?|data cent\w+|payments?|bank\w*|drugs?|fda|subscri\w+|iphones?|gpus?"
    r"|demand|orders|deliveries"
)

# Names that are also ordinary words, and what gives the ordinary sense away.
OTHER_SENSES = {
    "alphabet": r"letters?|soup|children|phonics|cyrillic|latin",
    "amazon": r"rainforest|deforestation|river|basin|indigenous|jungle",
    "apple": r"orchards?|cider|pies?|growers?|harvest|fruits?|crops?|juice|picking|farm\w*|big apple|fiona",
    "block": r"(?:to|city|road|apartment|h&r) block|block (?:party|trade|grant)",
    "gap": r"(?:pay|wage|gender|wealth|trade|skills|funding|budget|the) gap|gap (?:up|down|between)",
    "oracle": r"oracle of|oracle park",
    "shell": r"shell (?:compan\w+|firms?|casings?)|artillery|seafood",
    "snowflake": r"snow(?:fall|storm)|winter|christmas",
    "target": r"(?:price|inflation|growth|sales|to|a|the|its) target|target (?:price|date|range|of)",
    "visa": (
        r"h-?1b|immigra\w+|passports?|embassy|consul\w+|students?|tourists?|schengen|migrants?"
        r"|golden visa|work visa"
        r"|visa[- ](?:free|rules?|applica\w+|holders?|waiver|ban|polic\w+|restrictions?|program\w*)"
    ),
}
