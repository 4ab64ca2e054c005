import Host
import Model

extension Command {
    static let find = Command(
        name: "find", operands: "QUERY", count: .atLeast(1), takesQuery: true,
        summary: "Search everything stored, newest first, without a request",
        details: "A query is whole words in any order, \"phrases\", prefix*, OR, -negation or NOT, and (groups), "
            + "with the fields title:, "
            + "comment:, regex:, author:, site:, url:, category:, feed:, tag:, is:unread|read|saved|watched|reply, "
            + "has:audio|video|image|comments|new-comments, score:>100, comments:>50, since:2d, before:2026-03-02, "
            + "seen:2h and opened:1w. Words are also found in the comments that you have read.",
        options: ListOptions.options,
        examples: [
            "agg find sqlite wal", "agg find '\"type checker\" -site:example.org'",
            "agg find 'score:>100 since:2d' --sort top",
        ]
    ) { call in
        let query = try call.query(call.operands.joined(separator: " ")).reachingIntoComments
        var request = try ListOptions.request(.everything, from: call)
        request.selection.search(for: query)
        try await call.printMatches(
            of: query, in: call.host.timeline.selection(for: request),
            ifEmpty: "Nothing stored matches. `agg search` asks the site instead.")
    }
}
