extension Aggregator {
    package var rules: Rules { Rules(library: library, caller: caller) }
    package var ruleActions: RuleActions {
        RuleActions(
            library: library, episodes: episodes, settings: settings, home: home, worker: ruleWorker,
            isOffline: isOffline)
    }

    var ruleMatcher: RuleMatcher { RuleMatcher(library: library, indexer: indexer) }
}
