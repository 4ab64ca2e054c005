import Actions

extension Invocation {
    /// The most seconds that `save` waits for an article, so that a quick fetch has ended before a script goes on to
    /// copy or move the home. A slow fetch continues in the background.
    private static let articleTimeout = 0.3

    /// Performs an action, and says what came of it.
    @discardableResult
    func perform(_ action: Action) async throws -> Outcome {
        let outcome = try await ActionRunner(host: host, articleTimeout: Self.articleTimeout).perform(action)
        if let message = outcome.message { console.say(message, offering: outcome.undo) }
        console.tell(outcome.notices)
        return outcome
    }

    /// Performs an action that may have a question, which `--yes` or the user answers.
    func performWithConsent(_ action: Action) async throws {
        guard let question = try await perform(action).question else { return }
        try requireConsent(to: question)
        try await perform(action.confirmed)
    }
}

extension Console {
    func tell(_ notices: [Notice]) {
        for notice in notices {
            if notice.level == .information { hint(notice.text()) } else { warn(notice.text()) }
        }
    }
}
