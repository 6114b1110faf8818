"""The XBRL tags behind each metric, the best first. US GAAP and IFRS names stand in one list."""

TAXONOMIES = ("us-gaap", "ifrs-full")
_PLANT_IFRS = "PurchaseOfPropertyPlantAndEquipmentClassifiedAsInvestingActivities"

# Tags of our own, made of two others of one filing: the first, plus or minus the second.
COMBINED = {
    "NetInterestPlusNoninterestIncome": ("InterestIncomeExpenseNet", +1, "NoninterestIncome"),
    "ProfitLessMinorities": ("ProfitLoss", -1, "NetIncomeLossAttributableToNoncontrollingInterest"),
    "ProfitLessMinoritiesIfrs": ("ProfitLoss", -1, "ProfitLossAttributableToNoncontrollingInterests"),
    "PlantAndPropertyPurchased": (_PLANT_IFRS, +1, "PurchaseOfInvestmentProperty"),
    "PlantAndPropertyAdded": (_PLANT_IFRS, +1, "AdditionsFromAcquisitionsInvestmentProperty"),
    "OperatingLeases": ("OperatingLeaseLiabilityCurrent", +1, "OperatingLeaseLiabilityNoncurrent"),
    "LeasesIfrs": ("CurrentLeaseLiabilities", +1, "NoncurrentLeaseLiabilities"),
    "NetLoansPlusAllowance": (
        "FinancingReceivableExcludingAccruedInterestAfterAllowanceForCreditLoss",
        +1,
        "FinancingReceivableAllowanceForCreditLossExcludingAccruedInterest",
    ),
}

# Amounts over a period, which add up from quarters to years.
FLOWS = {
    "revenue": (
        "RevenuesNetOfInterestExpense",
        "Revenues",
        "Revenue",
        "RegulatedAndUnregulatedOperatingRevenue",
        "NetInterestPlusNoninterestIncome",
        "SalesRevenueNet",
        "RevenueFromContractWithCustomerExcludingAssessedTax",
        "RevenueFromContractWithCustomerIncludingAssessedTax",
        "RevenueFromContractsWithCustomers",
        "RevenueAndOperatingIncome",
        "RealEstateRevenueNet",
        "SalesRevenueGoodsNet",
        "SalesRevenueServicesNet",
        "RevenueFromSaleOfGoods",
        "OperatingLeaseLeaseIncome",
        "GrossInvestmentIncomeOperating",
    ),
    "cost_of_revenue": ("CostOfRevenue", "CostOfGoodsAndServicesSold", "CostOfSales"),
    "gross_profit": ("GrossProfit",),
    "research_and_development": (
        "ResearchAndDevelopmentExpense",
        "ResearchAndDevelopmentExpenseExcludingAcquiredInProcessCost",
        "ResearchAndDevelopmentExpenseSoftwareExcludingAcquiredInProcessCost",
    ),
    "operating_income": ("OperatingIncomeLoss", "ProfitLossFromOperatingActivities"),
    "interest_expense": (
        "InterestExpense",
        "InterestExpenseNonoperating",
        "InterestExpenseOperating",
        "InterestAndDebtExpense",
        "FinanceCosts",
        "InterestExpenseDebt",
    ),
    "impairments": (
        "AssetImpairmentCharges",
        "ImpairmentLossRecognisedInProfitOrLoss",
        "GoodwillAndIntangibleAssetImpairment",
    ),
    "goodwill_impairment": ("GoodwillImpairmentLoss", "ImpairmentLossRecognisedInProfitOrLossGoodwill"),
    "intangible_impairment": (
        "ImpairmentOfIntangibleAssetsExcludingGoodwill",
        "ImpairmentOfIntangibleAssetsIndefinitelivedExcludingGoodwill",
        "ImpairmentLossRecognisedInProfitOrLossIntangibleAssetsOtherThanGoodwill",
    ),
    "property_impairment": (
        "ImpairmentOfLongLivedAssetsHeldForUse",
        "TangibleAssetImpairmentCharges",
        "ImpairmentOfRealEstate",
        "ImpairmentOfOilAndGasProperties",
        "ImpairmentLossRecognisedInProfitOrLossPropertyPlantAndEquipment",
    ),
    "net_income": (
        "NetIncomeLoss",
        "ProfitLossAttributableToOwnersOfParent",
        "ProfitLessMinorities",
        "ProfitLessMinoritiesIfrs",
        "ProfitLoss",
        "NetIncomeLossAvailableToCommonStockholdersBasic",
    ),
    "net_interest_income": ("InterestIncomeExpenseNet", "InterestRevenueExpense"),
    "noninterest_income": ("NoninterestIncome",),
    "noninterest_expense": ("NoninterestExpense",),
    "credit_loss_provision": (
        "ProvisionForLoanLeaseAndOtherLosses",
        "ProvisionForLoanAndLeaseLosses",
        "FinancingReceivableExcludingAccruedInterestCreditLossExpenseReversal",
    ),
    "operating_cash_flow": (
        "NetCashProvidedByUsedInOperatingActivities",
        "CashFlowsFromUsedInOperatingActivities",
        "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
    ),
    # Under IFRS this line may stand before interest and tax, so it is not operating cash flow.
    "cash_generated_from_operations": ("CashFlowsFromUsedInOperations",),
    "capital_spending": (
        "PaymentsToAcquirePropertyPlantAndEquipment",
        "PaymentsToAcquireProductiveAssets",
        "PlantAndPropertyPurchased",
        "PlantAndPropertyAdded",
        _PLANT_IFRS,
        "PurchaseOfPropertyPlantAndEquipmentIntangibleAssetsOtherThanGoodwillInvestmentPropertyAndOtherNoncurrentAssets",
        "PaymentsToAcquireOilAndGasPropertyAndEquipment",
        "PaymentsToExploreAndDevelopOilAndGasProperties",
        "PaymentsToDevelopRealEstateAssets",
        "PaymentsForCapitalImprovements",
        "PaymentsForConstructionInProcess",
        "PurchaseOfInvestmentProperty",
        "AdditionsFromAcquisitionsInvestmentProperty",
        "PaymentsToAcquireOtherPropertyPlantAndEquipment",
    ),
    "acquisitions": (
        "PaymentsToAcquireBusinessesNetOfCashAcquired",
        "CashFlowsUsedInObtainingControlOfSubsidiariesOrOtherBusinessesClassifiedAsInvestingActivities",
    ),
    "buybacks": (
        "PaymentsForRepurchaseOfCommonStock",
        "PaymentsForRepurchaseOfEquity",
        "PaymentsToAcquireOrRedeemEntitysShares",
        "PurchaseOfTreasuryShares",
    ),
    "dividends": (
        "PaymentsOfDividendsCommonStock",
        "PaymentsOfDividends",
        "PaymentsOfOrdinaryDividends",
        "DividendsPaidToEquityHoldersOfParentClassifiedAsFinancingActivities",
        "DividendsPaidClassifiedAsFinancingActivities",
    ),
    "stock_compensation": (
        "ShareBasedCompensation",
        "AllocatedShareBasedCompensationExpense",
        "AdjustmentsForSharebasedPayments",
    ),
}

EARNINGS_PER_SHARE = (
    "EarningsPerShareDiluted",
    "EarningsPerShareBasicAndDiluted",
    "DilutedEarningsLossPerShare",
    "BasicAndDilutedEarningsLossPerShare",
)
SHARE_COUNT = (
    "WeightedAverageNumberOfDilutedSharesOutstanding",
    "WeightedAverageNumberOfShareOutstandingBasicAndDiluted",
    "AdjustedWeightedAverageShares",
)

# Amounts on a day.
BALANCES = {
    "cash": (
        "CashAndCashEquivalentsAtCarryingValue",
        "CashAndCashEquivalents",
        "CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents",
        "Cash",
    ),
    "short_term_investments": (
        "MarketableSecuritiesCurrent",
        "ShortTermInvestments",
        "DebtSecuritiesCurrent",
        "AvailableForSaleSecuritiesDebtSecuritiesCurrent",
        "DebtSecuritiesAvailableForSaleExcludingAccruedInterestCurrent",
    ),
    "long_term_investments": (
        "MarketableSecuritiesNoncurrent",
        "AvailableForSaleSecuritiesDebtSecuritiesNoncurrent",
    ),
    "receivables": (
        "AccountsReceivableNetCurrent",
        "ReceivablesNetCurrent",
        "AccountsNotesAndLoansReceivableNetCurrent",
        "AccountsAndOtherReceivablesNetCurrent",
        "TradeAndOtherCurrentReceivables",
        "CurrentTradeReceivables",
        "AccountsReceivableNet",
    ),
    "loans": (
        "NetLoansPlusAllowance",
        "FinancingReceivableExcludingAccruedInterestBeforeAllowanceForCreditLoss",
        "LoansAndLeasesReceivableNetOfDeferredIncome",
        "NotesReceivableGross",
        "LoansAndAdvancesToCustomers",
    ),
    "loan_loss_allowance": (
        "FinancingReceivableAllowanceForCreditLossExcludingAccruedInterest",
        "FinancingReceivableAllowanceForCreditLosses",
        "LoansAndLeasesReceivableAllowance",
    ),
    "lease_liabilities": ("OperatingLeaseLiability", "OperatingLeases", "LeaseLiabilities", "LeasesIfrs"),
    "inventory": ("InventoryNet", "Inventories"),
    "total_assets": ("Assets",),
    "deposits": ("Deposits", "DepositsFromCustomers"),
    "equity": (
        "StockholdersEquity",
        "EquityAttributableToOwnersOfParent",
        "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
        "Equity",
    ),
    "performance_obligations": ("RevenueRemainingPerformanceObligation",),
}

ON_A_DAY = (*BALANCES, "debt")

# Few companies tag their total debt, so it is put together from these.
DEBT = {
    "total": ("DebtLongtermAndShorttermCombinedAmount", "Borrowings"),
    "noncurrent": (
        "LongTermDebtNoncurrent",
        "LongTermDebtAndCapitalLeaseObligations",
        "LongTermNotesAndLoans",
        "NoncurrentPortionOfNoncurrentBorrowings",
    ),
    "current": ("DebtCurrent", "CurrentBorrowingsAndCurrentPortionOfNoncurrentBorrowings"),
    "maturing": (
        "LongTermDebtCurrent",
        "LongTermDebtAndCapitalLeaseObligationsCurrent",
        "NotesPayableCurrent",
        "CurrentPortionOfLongtermBorrowings",
    ),
    "short_term": ("ShortTermBorrowings", "ShorttermBorrowings"),
    "commercial_paper": ("CommercialPaper",),
    "principal": ("DebtInstrumentCarryingAmount",),
    "long_term": (
        "LongTermDebt",
        "LongTermDebtAndCapitalLeaseObligationsIncludingCurrentMaturities",
        "DebtAndCapitalLeaseObligations",
        "LongtermBorrowings",
    ),
}
# A balance sheet with no current and noncurrent halves, as a property company's, lists debt by kind.
DEBT_BY_KIND = {
    "notes": ("SeniorNotes", "NotesPayable", "LongTermNotesPayable", "SeniorLongTermNotes"),
    "secured": ("SecuredDebt", "SecuredLongTermDebt"),
    "unsecured": ("UnsecuredDebt", "UnsecuredLongTermDebt"),
    "credit_line": ("LineOfCredit", "LongTermLineOfCredit"),
    "convertible": ("ConvertibleDebtNoncurrent", "ConvertibleLongTermNotesPayable", "ConvertibleDebt"),
    "convertible_due": ("ConvertibleDebtCurrent", "ConvertibleNotesPayableCurrent"),
}

# Read only to test the others against.
CHECKS = {
    "total_costs": ("CostsAndExpenses",),
    "total_liabilities": ("Liabilities",),
    "preferred_dividends": ("PreferredStockDividendsIncomeStatementImpact", "DividendsPreferredStock"),
    "common_income": ("NetIncomeLossAvailableToCommonStockholdersBasic",),
    "diluted_income": ("NetIncomeLossAvailableToCommonStockholdersDiluted",),
    "group_income": ("ProfitLoss",),
}
OTHER_EARNINGS = ("common_income", "diluted_income", "group_income")
NEAR_NET_INCOME = (*OTHER_EARNINGS, "operating_income")
MAKE_UP_REVENUE = (("gross_profit", "cost_of_revenue"), ("operating_income", "total_costs"))
IMPAIRED = ("goodwill_impairment", "intangible_impairment", "property_impairment")
PARTS = {
    "revenue": ("gross_profit",),
    "total_assets": (
        "cash",
        "short_term_investments",
        "long_term_investments",
        "receivables",
        "inventory",
        "loans",
        "equity",
    ),
    "total_liabilities": ("debt", "lease_liabilities", "deposits"),
    "loans": ("loan_loss_allowance",),
}

# The periods for which these are reported make the fiscal calendar.
CORE = ("revenue", "net_income", "operating_cash_flow")
# Some filers put a sliver under the best tag, and the total under a lesser one.
TOTALS = ("revenue", "capital_spending")
NEVER_NEGATIVE = (
    "revenue",
    "cost_of_revenue",
    "capital_spending",
    "buybacks",
    "dividends",
    "interest_expense",
    "impairments",
    *IMPAIRED,
)
BANKS_ONLY = (
    "net_interest_income",
    "noninterest_income",
    "noninterest_expense",
    "credit_loss_provision",
    "deposits",
    "loans",
    "loan_loss_allowance",
)
NOT_FOR_BANKS = ("gross_profit", "capital_spending", "free_cash_flow", "inventory", "receivables")
