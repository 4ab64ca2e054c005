import AggKit
import Platform
import PluginHost
import StandIn
import Synchronization
import Testing

/// Flags, submissions and polls through the pipe. No shipped plugin has them, so the tests' own plugin stands in.
@Suite(.serialized) final class BoardContractTests: Sendable {
    private struct Site {
        var isSessionLive = true
        var losesAnswer = false
        /// The ids that the user has voted for or flagged, by the form's path.
        var marks: [String: Set<String>] = [:]
        var submissions: [Request] = []

        mutating func answer(_ request: Request) -> Response {
            let path = request.address.path
            if path == "/me" { return Response(isSessionLive ? "bo" : "") }
            if path == "/votes" { return Response(marks["/vote", default: []].joined(separator: " ")) }
            guard isSessionLive else { return Response(status: 403) }
            let response = path == "/submit" ? submit(request) : mark(request)
            defer { losesAnswer = false }
            return losesAnswer ? Response(status: 502) : response
        }

        private mutating func mark(_ request: Request) -> Response {
            let id = request.field("id") ?? ""
            marks[request.address.path, default: []].remove(id)
            if request.field("on") == "true" { marks[request.address.path, default: []].insert(id) }
            return Response()
        }

        private mutating func submit(_ request: Request) -> Response {
            for (name, status) in [("key", 200), ("url", 208)] {
                let earlier = submissions.firstIndex { $0.field(name) == request.field(name) }
                if let earlier { return Response("s\(earlier)", status: status) }
            }
            submissions.append(request)
            return Response("s\(submissions.count - 1)")
        }
    }

    private let board: Service
    private let site = Mutex(Site())

    private var source: PluginSource { board.source }
    private var context: SourceContext { board.web.context }

    init() async throws {
        board = try await Service("board")
        board.web.serve("board.example.org") { [weak self] request in
            self?.site.withLock { $0.answer(request) } ?? Response(status: 404)
        }
    }

    @Test func aPollsOptionsTakeVotes() async throws {
        try await source.setVote(true, on: "coffee", in: context)
        let options = [
            PollOption(id: "tea", text: "More tea", score: 0),
            PollOption(id: "coffee", text: "More coffee", score: 1, upvoted: true),
        ]
        #expect(try await board.thread("1").poll == options)
    }

    @Test func aFlagIsOfferedSetAndRemoved() async throws {
        let thread = try await board.thread("1")
        #expect(thread.permissions == .flag && thread.comments.map(\.permissions) == [.flag])
        site.withLock { $0.losesAnswer = true }
        _ = try await failure { try await source.setFlag(true, on: "2", in: context) }
        try await source.setFlag(true, on: "2", in: context)
        #expect(site.withLock { $0.marks } == ["/flag": ["2"]])
        try await source.setFlag(false, on: "2", in: context)
        #expect(site.withLock { $0.marks } == ["/flag": []])
    }

    @Test func aSubmissionKeepsItsKeyAcrossALostAnswer() async throws {
        #expect(source.titleLimit == 40)
        var submission = Submission(title: "Tea & cake", url: "https://a.example/tea", text: "Why not both?")
        site.withLock { $0.losesAnswer = true }
        _ = try await failure { try await source.submit(submission, in: context) }
        submission.isRepeat = true
        let result = try await source.submit(submission, in: context)
        #expect(result == SubmissionResult(item: Item(id: "s0", title: "Tea & cake", url: submission.url)))
        #expect(site.withLock { $0.submissions.map { $0.field("text") } } == ["Why not both?"])
        #expect(board.web.requests.map { $0.field("repeat") } == ["false", "true"])

        let again = try await source.submit(Submission(title: "Tea again", url: submission.url), in: context)
        #expect(again.isDuplicate && again.item.id == "s0")
    }

    @Test func aDeadSessionIsOfferedNothingAndAskedToLogIn() async throws {
        site.withLock { $0.isSessionLive = false }
        #expect(try await board.thread("1").permissions == [])
        let errors = [
            try await failure { try await source.setFlag(true, on: "2", in: context) },
            try await failure { try await source.submit(Submission(title: "Hi", text: "Hello"), in: context) },
            try await failure { try await source.setVote(true, on: "tea", in: context) },
        ]
        #expect(errors.allSatisfy { $0.kind == .loginRequired }, "\(errors)")
    }

    @Test func aCheckSkipsEveryWrite() async throws {
        let findings = await PluginCheck.run(on: source, in: context)
        #expect(findings.filter { $0.verdict == .skipped }.map(\.step) == ["votes", "submissions", "flags"])
        #expect(board.web.requests.allSatisfy { $0.method == "GET" })
    }
}
