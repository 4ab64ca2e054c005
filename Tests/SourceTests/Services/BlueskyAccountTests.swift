import AggKit
import PluginHost
import StandIn
import Synchronization
import Testing

@Suite(.serialized) struct BlueskyAccountTests {
    private let member: Member

    init() async throws { member = try await Member(of: .bluesky) }

    private func preference(_ kind: String, _ fields: SampleJSON) -> SampleJSON {
        var entry = fields
        entry["$type"] = .text("app.bsky.actor.defs#" + kind)
        return entry
    }

    private func post(_ key: String, labelled label: String, by labeler: String = "did:plc:kit") -> SampleJSON {
        var post = BlueskyServer.post(key, "Words")
        post["labels"] = [["val": .text(label), "src": .text(labeler)]]
        return post
    }

    /// Each post of the home timeline by its key, with its warning if it has one.
    private func shown(_ posts: [SampleJSON], with preferences: [SampleJSON]) async throws -> [String] {
        member.sites.bluesky.withLock { site in
            site.posts = posts
            site.preferences = preferences
        }
        return try await member.home().map { String($0.id.suffix(1)) + ($0.title.map { " " + $0 } ?? "") }
    }

    @Test func anExpiredTokenIsRenewedOnceWithoutAsking() async throws {
        member.sites.bluesky.withLock { $0.expireAccessToken() }
        for _ in 1...2 { #expect(try await member.home().count == 2) }
        #expect(member.sites.web.requests.count { $0.address.path.hasSuffix("refreshSession") } == 1)
        #expect(member.sites.web.requests.allSatisfy { $0.bearer == nil || $0.address.host == BlueskyServer.host })
    }

    @Test func anEmailedCodeIsAskedFor() async throws {
        member.sites.bluesky.withLock { $0.wantsEmailedCode = true }
        let steps = try await member.logIn(changing: ["user": "@" + BlueskyServer.handle])
        #expect(steps.map { $0.questions.map(\.name) } == [["code"], []])
    }

    @Test func mutedWordsAccountsAndPostsAreLeftOut() async throws {
        var muted = BlueskyServer.post("5", "Hello")
        muted["author"]["viewer"] = ["muted": true]
        var followed = BlueskyServer.post("7", "Rain again")
        followed["author"]["viewer"] = ["following": "at://x/y/z"]
        let posts = [
            BlueskyServer.post("1", "The Cat's back"), BlueskyServer.post("2", "A catalogue"),
            BlueskyServer.post("3", "Snow"), BlueskyServer.post("4", "Hidden"), muted, BlueskyServer.post("6", "Rain"),
            followed,
        ]
        let words: SampleJSON = [
            ["value": "cat", "targets": ["content"]],
            ["value": "snow", "targets": ["content"], "expiresAt": "2020-01-01T00:00:00.000Z"],
            ["value": "rain", "targets": ["content"], "actorTarget": "exclude-following"],
        ]
        let preferences = [
            preference("mutedWordsPref", ["items": words]), preference("hiddenPostsPref", ["items": [posts[3]["uri"]]]),
            preference("savedFeedsPrefV2", ["items": [["id": "1"]]]),
        ]
        #expect(try await shown(posts, with: preferences) == ["2", "3", "7"])
    }

    @Test func aMutedWordIsFoundInAllThatAPostShows() async throws {
        let embeds: [SampleJSON] = [
            ["external": ["uri": "https://a.example/", "description": "A spoiler"]],
            [
                "images": [
                    ["fullsize": "https://a.example/1", "alt": "A dog"],
                    ["fullsize": "https://a.example/2", "alt": "A spoiler"],
                ]
            ],
            ["record": ["uri": "at://did:plc:lu/app.bsky.feed.post/0", "value": ["text": "A spoiler"]]], .null,
        ]
        let posts = embeds.enumerated().map { number, embed in
            var post = BlueskyServer.post(String(number), "Look")
            post["embed"] = embed
            return post
        }
        let muted = preference("mutedWordsPref", ["items": [["value": "spoiler", "targets": ["content"]]]])
        #expect(try await shown(posts, with: [muted]) == ["3"])
    }

    @Test func homeLeavesOutTheKindsOfPostThatAreTurnedOff() async throws {
        let stranger: SampleJSON = ["did": "did:plc:lu"]
        member.sites.bluesky.withLock { site in
            site.circumstances = [
                "cid1": ["reason": ["by": stranger]], "cid2": ["reply": ["parent": ["author": stranger]]],
                "cid3": [
                    "reply": ["parent": ["author": ["did": "did:plc:lu", "viewer": ["following": "at://x/y/z"]]]]
                ],
            ]
        }
        let posts = (1...4).map { BlueskyServer.post(String($0), "Words") }
        let view = preference("feedViewPref", ["feed": "home", "hideReposts": true])
        #expect(try await shown(posts, with: [view]) == ["3", "4"])
    }

    @Test(arguments: [(false, ["3", "4 CW: spoiler", "6"]), (true, ["1 CW: porn", "2", "3", "4 CW: spoiler", "6"])])
    func labelsAreTreatedAsTheUserChose(showsAdultContent: Bool, expected: [String]) async throws {
        member.sites.bluesky.withLock { site in
            site.labelDefinitions = [["identifier": "spoiler", "defaultSetting": "warn"], ["identifier": "rude"]]
        }
        let posts = [
            post("1", labelled: "porn"), post("2", labelled: "sexual"), post("3", labelled: "!no-unauthenticated"),
            post("4", labelled: "spoiler", by: "did:plc:club"), post("5", labelled: "rude", by: "did:plc:club"),
            post("6", labelled: "unknown"),
        ]
        let preferences = [
            preference("adultContentPref", ["enabled": .flag(showsAdultContent)]),
            preference("labelersPref", ["labelers": [["did": "did:plc:club"]]]),
            preference("contentLabelPref", ["label": "porn", "visibility": "warn"]),
            preference("contentLabelPref", ["label": "sexual", "visibility": "ignore"]),
            preference("contentLabelPref", ["label": "rude", "labelerDid": "did:plc:club", "visibility": "hide"]),
        ]
        #expect(try await shown(posts, with: preferences) == expected)
        #expect(member.sites.web.requests.last?.headers["atproto-accept-labelers"]?.hasSuffix("did:plc:club") == true)
    }

    @Test func aReplyNamesItsRootAndLinksByBytes() async throws {
        let root: SampleJSON = ["uri": "at://did:plc:lu/app.bsky.feed.post/0", "cid": "cid0"]
        member.sites.bluesky.withLock { $0.posts[0]["record"]["reply"] = ["root": root, "parent": root] }
        try await member.reply("Café (https://a.example/x), @kit.example.org @no.example #tea", to: "did:plc:kit/1")
        let record = try #require(member.sites.bluesky.withLock { $0.replies.first })
        func facet(_ start: Int, _ end: Int, _ kind: String, _ key: String, _ value: String) -> SampleJSON {
            let feature = SampleJSON.object(["$type": .text("app.bsky.richtext.facet#" + kind), key: .text(value)])
            return ["index": ["byteStart": .number(start), "byteEnd": .number(end)], "features": [feature]]
        }
        #expect(record["reply"]["root"] == root && record["reply"]["parent"]["cid"] == "cid1")
        let facets = [
            facet(7, 26, "link", "uri", "https://a.example/x"), facet(29, 45, "mention", "did", "did:plc:kit"),
            facet(58, 62, "tag", "tag", "tea"),
        ]
        #expect(record["facets"] == .array(facets))
    }

    @Test func aClosedThreadGetsNoReply() async throws {
        member.sites.bluesky.withLock { $0.posts[0]["viewer"] = ["replyDisabled": true] }
        let error = try await failure { try await member.reply("Hello", to: "did:plc:kit/1") }
        #expect(error.problem.contains("does not allow") && member.posted.isEmpty)
    }

    @Test func aHashtagCanBeFollowed() async throws {
        member.sites.bluesky.withLock { $0.posts.append(BlueskyServer.post("3", "Time for #tea")) }
        let feed = try #require(try await member.source.feed(for: "bsky.app/hashtag/tea", in: member.context))
        #expect(
            try await member.source.page(PageRequest(feed: feed), in: member.context).items.map(\.id) == [
                "did:plc:kit/3"
            ])
    }

    @Test func aLabelWarnsOnlyIfItCoversThePost() async throws {
        member.sites.bluesky.withLock { site in
            site.labelDefinitions = [
                ["identifier": "beekeeper", "blurs": "none", "severity": "inform"],
                ["identifier": "silent", "blurs": "none", "severity": "none"],
                ["identifier": "spiders", "blurs": "media", "severity": "alert"],
                ["identifier": "rival", "blurs": "none", "severity": "inform", "defaultSetting": "hide"],
            ]
        }
        var ofAccount = BlueskyServer.post("5", "Words")
        ofAccount["author"]["labels"] = [["val": "spiders", "src": "did:plc:club", "uri": "did:plc:kit"]]
        let labelled = ["beekeeper", "silent", "spiders", "rival"].enumerated().map { index, label in
            post(String(index + 1), labelled: label, by: "did:plc:club")
        }
        let labelers = preference("labelersPref", ["labelers": [["did": "did:plc:club"]]])
        #expect(try await shown(labelled + [ofAccount], with: [labelers]) == ["1", "2", "3 CW: spiders", "5"])
        #expect(try await member.home().map(\.categories) == [["beekeeper"], [], [], []])
    }

    @Test(arguments: [false, true])
    func repliesAmongStrangersAreLeftOutUnlessAskedFor(areAskedFor: Bool) async throws {
        let stranger: SampleJSON = ["author": ["did": "did:plc:lu"]]
        let friend: SampleJSON = ["author": ["did": "did:plc:mo", "viewer": ["following": "at://x/y/z"]]]
        let same: SampleJSON = ["author": ["did": "did:plc:kit"]]
        member.sites.bluesky.withLock { site in
            site.circumstances = [
                "cid1": ["reply": ["parent": stranger, "root": stranger]],
                "cid2": ["reply": ["parent": same, "root": stranger]],
                "cid3": ["reply": ["parent": stranger, "root": friend]],
                "cid4": ["reply": ["parent": same, "root": same]],
            ]
        }
        let posts = (1...4).map { BlueskyServer.post(String($0), "Words") }
        let view = preference("feedViewPref", ["feed": "home", "hideRepliesByUnfollowed": false])
        let expected = areAskedFor ? ["1", "2", "3", "4"] : ["3", "4"]
        #expect(try await shown(posts, with: areAskedFor ? [view] : []) == expected)
    }
}
