import AggKit
import FoundationEssentials
import Platform
import PluginHost
import StandIn
import Testing

/// The keys in the protocol's manual, spoken by a plugin that shares no code with the host.
struct WireKeyTests {
    /// Each method has the parameters that it expects, and its answer.
    private static let script = """
        #!/usr/bin/python3
        import json, sys
        BODY = {"format": "text", "content": "Hi"}
        FEEDS = [{"feed": "new", "title": "Newest"}]
        METHODS = {
            "describe": ({}, {"protocol": 1, "name": "keys", "lists": FEEDS, "title_limit": 80, "capabilities": [
                "profiles", "submissions", "edits", "deletions", "formatting", "downvotes", "flags"]}),
            "profile": ({"name": "bo"}, {"name": "bo", "display_name": "Bo", "karma": 1, "followers": 2,
                "created": 86400, "about": BODY, "url": "https://a.example/bo", "feeds": FEEDS}),
            "thread": ({"id": "1"}, {"item": {"id": "1"}, "permissions": ["flag", "from-the-future"],
                "poll": [{"id": "3", "text": "Yes"}],
                "comments": [{"id": "2", "downvoted": True, "permissions": ["downvote", "edit", "delete"]}]}),
            "inbox": ({}, [{"id": "2", "context": {"story": "Tea", "parent": BODY}}]),
            "submit": ({"title": "Tea", "url": "https://a.example/", "text": "Hi", "key": "k", "repeat": False,
                "started": "1970-01-02T00:00:00Z"}, {"item": {"id": "1"}, "duplicate": True}),
            "format": ({"text": "Hi"}, BODY),
            "source_text": ({"id": "2"}, "Hi"),
            "edit": ({"id": "2", "text": "Ho"}, None),
            "delete": ({"id": "2"}, None),
            "downvote": ({"id": "2"}, None),
            "flag": ({"id": "2", "on": True}, None),
        }
        for call in map(json.loads, sys.stdin):
            expected, result = METHODS[call["method"]]
            assert all(call["params"][key] == value for key, value in expected.items()), call
            print(json.dumps({"jsonrpc": "2.0", "id": call["id"], "result": result}), flush=True)
        """

    private let box: Sandbox
    private let source: PluginSource
    private let day = Date(timeIntervalSince1970: 86_400)
    private let feeds = [NamedFeed("new", title: "Newest")]

    init() async throws {
        box = try Sandbox()
        let file = box.folder / "bin" / "agg-source-keys"
        try await file.install(script: Self.script)
        source = try await PluginSource(starting: file)
    }

    @Test func whatAPluginSaysIsUnderstood() async throws {
        let context = box.web.context
        #expect(source.descriptor.lists == feeds && source.titleLimit == 80)
        #expect(source.capabilities.count == 7 && source.unknownCapabilities.isEmpty)
        let profile = Profile(
            name: "bo", displayName: "Bo", karma: 1, followers: 2, created: day, about: .text("Hi"),
            url: "https://a.example/bo", feeds: feeds)
        #expect(try await source.profile(of: "bo", in: context) == profile)
        let thread = Discussion(
            item: Item(id: "1"),
            comments: [Comment(id: "2", downvoted: true, permissions: [.downvote, .edit, .delete])],
            poll: [PollOption(id: "3", text: "Yes")], permissions: .flag)
        #expect(try await source.thread(ThreadRequest(id: "1"), in: context) == thread)
        #expect(try await source.inbox(in: context).map(\.context) == [ReplyContext(story: "Tea", parent: .text("Hi"))])
    }

    @Test func eachWriteHasItsParameters() async throws {
        let context = box.web.context
        var submission = Submission(title: "Tea", url: "https://a.example/", text: "Hi", startedAt: day)
        submission.key = "k"
        #expect(try await source.submit(submission, in: context).isDuplicate)
        #expect(try await source.formatted("Hi", in: context) == .text("Hi"))
        #expect(try await source.sourceText(of: "2", in: context) == "Hi")
        try await source.setText("Ho", of: "2", in: context)
        try await source.delete("2", in: context)
        try await source.downvote("2", in: context)
        try await source.setFlag(true, on: "2", in: context)
    }
}
