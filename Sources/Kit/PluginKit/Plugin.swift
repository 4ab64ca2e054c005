@_exported import AggKit
import Dispatch
import Glibc

/// Serves a ``FeedSource`` to `agg` over stdin and stdout.
///
/// A plugin's whole `main.swift` is:
///
/// ```swift
/// await Plugin.serve(MySource())
/// ```
public enum Plugin {
    /// Answers the host's calls until it closes stdin. What the source prints goes to stderr.
    public static func serve(_ source: any FeedSource) async {
        guard isatty(STDIN_FILENO) == 0 else {
            let feed = source.descriptor.feeds.first ?? "FEED"
            return print("This is a plugin for agg. Try: agg peek \(source.descriptor.name):\(feed)")
        }
        // Keeping the real stdout private means that a stray `print` cannot corrupt the protocol.
        let host = HostConnection(output: dup(STDOUT_FILENO))
        dup2(STDERR_FILENO, STDOUT_FILENO)
        for await line in inputLines() {
            do {
                let message = try Message(line: line)
                guard message.method != nil else {
                    await host.deliver(message)
                    continue
                }
                Task {
                    let context = SourceContext(host: host, call: message.id)
                    try await host.send(message.response { try await answer(message, from: source, in: context) })
                }
            } catch {
                print("Ignored a line that is not JSON-RPC: \(AggError(error))")
            }
        }
    }

    private static func inputLines() -> AsyncStream<[UInt8]> {
        AsyncStream { continuation in
            DispatchQueue(label: "stdin").async {
                while let line = readLine() { continuation.yield(Array(line.utf8)) }
                continuation.finish()
            }
        }
    }

    private static func answer(_ message: Message, from source: any FeedSource, in context: SourceContext)
        async throws -> [UInt8]?
    {
        func done(_: Void) -> Wire.Nothing? { nil }
        return switch (message.method, source) {
        case (Wire.describe.name, _): try await message.answer(Wire.describe) { _ in Wire.Introduction(source) }
        case (Wire.resolve.name, _):
            try await message.answer(Wire.resolve) { try await source.feed(for: $0.text, in: context) }
        case (Wire.page.name, _): try await message.answer(Wire.page) { try await source.page($0, in: context) }
        case (Wire.thread.name, let source as any ThreadSource):
            try await message.answer(Wire.thread) { try await source.thread($0, in: context) }
        case (Wire.search.name, let source as any SearchSource):
            try await message.answer(Wire.search) { try await source.search($0, in: context) }
        case (Wire.link.name, let source as any LinkSource):
            try await message.answer(Wire.link) { try await source.item(at: $0.text, in: context) }
        case (Wire.discussions.name, let source as any DiscussionSource):
            try await message.answer(Wire.discussions) { try await source.discussions(of: $0.text, in: context) }
        case (Wire.loginStep.name, let source as any AccountSource):
            try await message.answer(Wire.loginStep) { try await source.logIn($0, in: context) }
        case (Wire.logOut.name, let source as any AccountSource):
            try await message.answer(Wire.logOut) { _ in done(try await source.logOut(in: context)) }
        case (Wire.currentUser.name, let source as any AccountSource):
            try await message.answer(Wire.currentUser) { _ in try await source.currentUser(in: context) }
        case (Wire.vote.name, let source as any VoteSource):
            try await message.answer(Wire.vote) { done(try await source.setVote($0.on, on: $0.id, in: context)) }
        case (Wire.favorite.name, let source as any FavoriteSource):
            try await message.answer(Wire.favorite) {
                done(try await source.setFavorite($0.on, on: $0.id, in: context))
            }
        case (Wire.reply.name, let source as any ReplySource):
            try await message.answer(Wire.reply) { done(try await source.post($0, in: context)) }
        case (Wire.inbox.name, let source as any InboxSource):
            try await message.answer(Wire.inbox) { request in
                guard let since = request.since else { return try await source.inbox(in: context) }
                return try await source.inbox(since: since, in: context)
            }
        case (Wire.profile.name, let source as any ProfileSource):
            try await message.answer(Wire.profile) { try await source.profile(of: $0.name, in: context) }
        case (Wire.submit.name, let source as any SubmissionSource):
            try await message.answer(Wire.submit) { try await source.submit($0, in: context) }
        case (Wire.sourceText.name, let source as any EditSource):
            try await message.answer(Wire.sourceText) { try await source.sourceText(of: $0.id, in: context) }
        case (Wire.edit.name, let source as any EditSource):
            try await message.answer(Wire.edit) { done(try await source.setText($0.text, of: $0.id, in: context)) }
        case (Wire.delete.name, let source as any DeleteSource):
            try await message.answer(Wire.delete) { done(try await source.delete($0.id, in: context)) }
        case (Wire.format.name, let source as any FormattingSource):
            try await message.answer(Wire.format) { try await source.formatted($0.text, in: context) }
        case (Wire.downvote.name, let source as any DownvoteSource):
            try await message.answer(Wire.downvote) { done(try await source.downvote($0.id, in: context)) }
        case (Wire.flag.name, let source as any FlagSource):
            try await message.answer(Wire.flag) { done(try await source.setFlag($0.on, on: $0.id, in: context)) }
        case (Wire.connect.name, let source as any SyncSource):
            try await message.answer(Wire.connect) { try await source.connect($0, in: context) }
        case (Wire.serverFeeds.name, let source as any SyncSource):
            try await message.answer(Wire.serverFeeds) { try await source.feeds(of: $0.account, in: context) }
        case (Wire.changeFeed.name, let source as any SyncSource):
            try await message.answer(Wire.changeFeed) {
                try await source.change($0.request, of: $0.account, in: context)
            }
        case (Wire.itemIDs.name, let source as any SyncSource):
            try await message.answer(Wire.itemIDs) { try await source.itemIDs(of: $0.account, in: context) }
        case (Wire.serverItems.name, let source as any SyncSource):
            try await message.answer(Wire.serverItems) {
                try await source.items($0.request, of: $0.account, in: context)
            }
        case (Wire.mark.name, let source as any SyncSource):
            try await message.answer(Wire.mark) { done(try await source.mark($0.request, of: $0.account, in: context)) }
        default: nil
        }
    }
}
