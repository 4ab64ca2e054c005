import AggKit
import Model
import Platform
import Support

/// Drafts and submits stories.
package struct Submissions: Sendable {
    /// What the user should see of a story before it is sent.
    package struct Review: Sendable, Hashable {
        package let draft: StoryDraft
        package let fields: StoryDraft.Fields
        /// The story's text as the site will show it.
        package let body: Body?
        /// Where the link has been discussed already, on any site.
        package var discussions: [StoredItem] = []
        /// The errors of the sites that could not be asked.
        package var gaps: [AggError] = []

        /// Whether the site that it would go to has the link already.
        package var isKnownToSite: Bool { discussions.contains { $0.key.source == draft.source } }
    }

    package struct Result: Sendable {
        package let story: StoredItem
        /// Whether the site had the story already, so that nothing was posted.
        package let isDuplicate: Bool
    }

    let sources: Sources
    let threads: Threads
    let looseItems: LooseItemStore
    let draftsFolder: Path
    let attemptsFolder: Path
    let clock: any WallClock
    let caller: ChoiceOrigin

    /// The draft of a story, with whatever was written before. Throws if the source takes no stories.
    package func draft(for name: String? = nil) async throws -> StoryDraft {
        let name = try sources.registry.name(name, orUsualFor: .submissions)
        let source = try await sources.registry.source(name, offering: .submissions, as: (any SubmissionSource).self)
        return StoryDraft(
            source: name, site: sources.registry.title(ofSource: name), titleLimit: source.titleLimit,
            file: draftsFolder / (name + ".story.txt"))
    }

    /// Readies a draft for the editor, first making sure that there is a session to submit it with.
    package func prepareForEditor(_ draft: StoryDraft) throws {
        try sources.logins.requireLogin(to: draft.source)
        let limit = draft.titleLimit.map { ["The title may have \($0) characters."] } ?? []
        let notes = ["This story will go to \(draft.site). For a question, give no link, and write below it."] + limit
        try draft.setOut(draft.fields().written, above: notes)
    }

    /// The draft's fields as they will be sent. Throws if the site could not take them.
    @discardableResult
    package func check(_ draft: StoryDraft) throws -> StoryDraft.Fields {
        guard try !draft.fields().isEmpty else {
            try draft.file.remove()
            throw AggError(.misuse, "The story is empty, so nothing was sent.")
        }
        do {
            return try checkedFields(of: draft)
        } catch let error as AggError {
            throw draft.addingDraftHint(to: error, caller: caller, next: "submitting again")
        }
    }

    /// Checks a draft, and looks for earlier discussions of its link. Nothing is posted.
    package func review(_ draft: StoryDraft) async throws -> Review {
        let fields = try check(draft)
        var body: Body?
        if let text = fields.text { body = try await sources.formatted(text, on: draft.source) }
        var review = Review(draft: draft, fields: fields, body: body)
        guard let url = fields.url else { return review }
        do {
            let findings = try await threads.lookUp(url)
            review.discussions = findings.stories
            review.gaps = findings.gaps
        } catch let error as AggError {
            review.gaps = [error]
        }
        return review
    }

    /// Submits the story that was reviewed, and removes its draft only once the site has taken it.
    ///
    /// - Parameter digest: That of the ``Review/fields`` that the user has agreed to.
    package func submit(_ draft: StoryDraft, digest: String) async throws -> Result {
        let attempts = PostAttempts(of: draft.source + " story", in: attemptsFolder)
        let lock = try attempts.lock(noun: "story")
        let fields = try draft.fields().isEmpty ? nil : checkedFields(of: draft)
        guard let fields, fields.digest == digest else {
            throw AggError(
                .misuse, "That story has been submitted or changed since you reviewed it, so nothing was sent.",
                remedy: "Look for it among your stories, or review the draft again.")
        }
        let written = try draft.text()
        var isDuplicate = false
        let stories: [StoredItem]
        do {
            try sources.requireNetworkToSend()
            stories = try await looseItems.storeOutsideFeed(on: .item, of: draft.source) {
                let result = try await send(fields, to: draft.source, recordedIn: attempts)
                isDuplicate = result.isDuplicate
                return [result.item]
            }
        } catch let error as AggError {
            throw draft.addingDraftHint(to: error, caller: caller, next: "submitting again")
        }
        // A duplicate's text was not posted, and the user may want it for a comment.
        let isSpent = !isDuplicate || fields.text == nil
        if isSpent, try draft.text() == written { try draft.file.remove() }
        try attempts.forget()
        lock.release()
        return Result(story: stories[0], isDuplicate: isDuplicate)
    }

    private func send(_ fields: StoryDraft.Fields, to name: String, recordedIn attempts: PostAttempts) async throws
        -> SubmissionResult
    {
        try await sources.using(name, for: .submissions) { (source: any SubmissionSource, context) in
            let (attempt, isRepeat) = try attempts.begin(with: fields.written, at: clock.now)
            var submission = Submission(
                title: fields.title, url: fields.url, text: fields.text, startedAt: attempt.startedAt)
            submission.key = attempt.key
            submission.isRepeat = isRepeat
            return try await source.submit(submission, in: context)
        }
    }

    private func checkedFields(of draft: StoryDraft) throws -> StoryDraft.Fields {
        var fields = try draft.fields()
        guard !fields.title.isEmpty else { throw AggError(.misuse, "The story has no title.", remedy: "Give it one.") }
        let length = fields.title.unicodeScalars.count
        if let limit = draft.titleLimit, length > limit {
            throw AggError(
                .misuse, "The title has \(length) characters, and \(draft.site) allows \(limit).",
                remedy: "Shorten it by \(length - limit).")
        }
        fields.url = try fields.url.map(Self.checkedLink)
        try sources.logins.requireLogin(to: draft.source)
        return fields
    }

    private static func checkedLink(_ typed: String) throws -> String {
        guard let address = WebAddress(pasted: typed) else {
            throw AggError(
                .misuse, "`\(typed.redacted)` is not a web address.", remedy: "For a question, give no link.")
        }
        guard address.credentials == nil else {
            throw AggError(.misuse, "The link has a password in it, which everyone would see.", remedy: "Take it out.")
        }
        return WebAddress(typed) == nil ? address.description : typed
    }
}
