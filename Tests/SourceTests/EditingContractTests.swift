import AggKit
import PluginHost
import StandIn
import Synchronization
import Testing

/// What a plugin that edits, deletes or downvotes owes the host, through the pipe.
@Suite(.serialized) struct EditingContractTests {
    private static let editors: [Network] = [.mastodon, .lemmy, .lemmy1]
    private static let lemmies: [Network] = [.lemmy, .lemmy1]
    private let oatsComment = "farm.example.org/comment/3"

    @Test(arguments: Network.allCases)
    func onlyTheUsersOwnCanBeChanged(network: Network) async throws {
        let member = try await Member(of: network)
        let source = member.source
        let own = try await member.ownComment("Mine")
        #expect(own.permissions == (network == .bluesky ? .delete : [.edit, .delete]))
        #expect(source.capabilities.contains(.edits) == own.permissions.contains(.edit))

        let other = try await source.inbox(in: member.context)[0].id
        let thread = try await member.thread(other)
        let offered = thread.comments.first { $0.id == other }?.permissions ?? thread.permissions
        #expect(offered?.isDisjoint(with: [.edit, .delete]) == true)
        #expect(try await failure { try await source.delete(other, in: member.context) }.problem.contains("author"))
        guard network != .bluesky else { return }
        #expect(
            try await failure { try await source.sourceText(of: other, in: member.context) }.problem.contains("author"))
        #expect(
            try await failure { try await source.setText("x", of: other, in: member.context) }.problem.contains(
                "author"))
    }

    @Test(arguments: editors)
    func anEditWhoseAnswerWasLostIsNotSentAgain(network: Network) async throws {
        let member = try await Member(of: network)
        let id = try await member.ownComment("Teh *best* & <only>").id
        let typed = try await member.source.sourceText(of: id, in: member.context)
        #expect(typed.hasSuffix("Teh *best* & <only>"))
        let mended = typed.replacing("Teh", with: "The")
        member.loseNextAnswer()
        _ = try await failure { try await member.source.setText(mended, of: id, in: member.context) }
        try await member.source.setText(mended, of: id, in: member.context)
        #expect(member.posted == [mended] && member.sites.web.requests.count { $0.method == "PUT" } == 1)
        try await member.source.setText("Short", of: id, in: member.context)
        #expect(try await member.comment(id)?.body?.content.contains("Short") == true)
    }

    @Test(arguments: editors)
    func anEditThatIsTooLongChangesNothing(network: Network) async throws {
        let member = try await Member(of: network)
        let id = try await member.ownComment("Short").id
        let long = String(repeating: "a", count: 10_001)
        let error = try await failure { try await member.source.setText(long, of: id, in: member.context) }
        #expect(error.problem.contains(network == .mastodon ? "limit of 500" : "allows 10000"))
        #expect(member.posted[0].hasSuffix("Short"))
    }

    @Test(arguments: Network.allCases, [false, true])
    func aDeletionCanBeRepeated(network: Network, losesAnswer: Bool) async throws {
        let member = try await Member(of: network)
        let kept = try await member.ownComment("Keep this")
        try await member.reply("Regret this", to: member.home()[0].id)
        let comments = try await member.thread(member.home()[0].id).comments
        let id = try #require(comments.first { $0.body?.content.contains("Regret") == true }).id
        if losesAnswer {
            member.loseNextAnswer()
            _ = try await failure { try await member.source.delete(id, in: member.context) }
        }
        for _ in 1...2 { try await member.source.delete(id, in: member.context) }
        let shown = try await member.comment(id)
        #expect(shown == nil || (shown?.state == .deleted && shown?.permissions == []))
        #expect(try await member.comment(kept.id) == kept)
    }

    @Test(arguments: Network.allCases)
    func aDeadSessionChangesNothingAndSaysSo(network: Network) async throws {
        let member = try await Member(of: network)
        let source = member.source
        let context = member.context
        let id = try await member.ownComment("Mine").id
        member.endSessionElsewhere()
        var errors = [try await failure { try await source.delete(id, in: context) }]
        if source.capabilities.contains(.edits) {
            errors.append(try await failure { try await source.sourceText(of: id, in: context) })
            errors.append(try await failure { try await source.setText("Other", of: id, in: context) })
        }
        if source.capabilities.contains(.downvotes) {
            errors.append(try await failure { try await source.downvote(oatsComment, in: context) })
        }
        #expect(errors.allSatisfy { $0.kind == .loginRequired }, "\(errors)")
        #expect(member.posted.count == 1 && member.posted[0].hasSuffix("Mine"))
    }

    @Test func aMastodonEditKeepsAllButTheText() async throws {
        let member = try await Member(of: .mastodon)
        let id = try await member.ownComment("Look").id
        var poll = MastodonServer.Poll(options: ["Tea & cake", "Coffee"], secondsLeft: 3600)
        poll.isMultiple = true
        poll.hidesTotals = true
        member.sites.mastodon.withLock {
            $0.statuses[3].warning = "wasps"
            $0.statuses[3].isSensitive = true
            $0.statuses[3].language = "cy"
            $0.statuses[3].mediaIDs = ["71", "70"]
            $0.statuses[3].poll = poll
        }
        try await member.source.setText("Look again", of: id, in: member.context)
        let status = member.sites.mastodon.withLock { $0.statuses[3] }
        #expect(status.text == "Look again" && status.warning == "wasps" && status.isSensitive)
        #expect(status.language == "cy" && status.mediaIDs == ["71", "70"])
        poll.secondsLeft = try #require(status.poll?.secondsLeft)
        #expect(status.poll == poll && (3000...3600).contains(poll.secondsLeft))

        member.sites.mastodon.withLock { $0.statuses[3].poll?.secondsLeft = 0 }
        #expect(try await member.comment(id)?.permissions == .delete)
        let error = try await failure { try await member.source.setText("Late", of: id, in: member.context) }
        #expect(error.problem.contains("poll") && member.posted == ["Look again"])
    }

    @Test func ownStatusReadOnAnotherServerIsChangedAtHome() async throws {
        let member = try await Member(of: .mastodon)
        _ = try await member.ownComment("Mine")
        let sites = member.sites
        sites.web.serve("social.example.org") { request in
            guard sites.mastodon.withLock({ !$0.own.isEmpty }) else { return Response(status: 404) }
            if request.address.path.hasSuffix("context") { return try .json(["ancestors": [], "descendants": []]) }
            return try .json([
                "id": "80", "uri": "https://toots.example.org/users/ann/statuses/4", "content": "Mine",
                "spoiler_text": "", "account": ["acct": "ann@toots.example.org"],
            ])
        }
        let id = "social.example.org/80"
        #expect(try await member.thread(id).permissions == [.edit, .delete])
        try await member.source.setText("Mended", of: id, in: member.context)
        #expect(member.posted == ["Mended"])
        for _ in 1...2 { try await member.source.delete(id, in: member.context) }
        #expect(member.posted.isEmpty)
        #expect(sites.web.requests(to: "social.example.org").allSatisfy { $0.bearer == nil && $0.method == "GET" })
    }

    @Test(arguments: lemmies)
    func ownCommentReadOnAnotherInstanceIsChangedAtHome(network: Network) async throws {
        let member = try await Member(of: network)
        let address = try await "https://" + member.ownComment("Mine").id
        member.sites.web.serve("lemmy.example.org") { _ in
            let comment: SampleJSON = [
                "id": 80, "ap_id": .text(address), "path": "0.80", "content": "Mine", "deleted": false,
                "removed": false,
            ]
            let creator: SampleJSON = ["name": "ann", "actor_id": "https://farm.example.org/u/ann"]
            return try .json([
                "post_view": ["post": ["id": 7, "name": "A copy"]],
                "comments": [["comment": comment, "creator": creator]],
            ])
        }
        let id = "lemmy.example.org/comment/80"
        #expect(try await member.thread(id).comments.map(\.permissions) == [[.edit, .delete]])
        try await member.source.setText("Mended", of: id, in: member.context)
        for _ in 1...2 { try await member.source.delete(id, in: member.context) }
        #expect(member.posted == ["Mended"] && member.sites.lemmy.withLock { $0.ownComments[0].isDeleted })
        #expect(member.sites.web.requests(to: "lemmy.example.org").allSatisfy { $0.bearer == nil })
    }

    @Test(arguments: Network.allCases)
    func aChangeThatTheSiteOnlyClaimsToHaveMadeIsAnError(network: Network) async throws {
        let member = try await Member(of: network)
        let id = try await member.ownComment("Mine").id
        member.ignoreChanges()
        let error = try await failure { try await member.source.delete(id, in: member.context) }
        #expect(error.problem.contains("still has"))
        guard network != .bluesky else { return }
        let other = try await failure { try await member.source.setText("Other", of: id, in: member.context) }
        #expect(other.problem.contains("did not take"))
    }

    @Test(arguments: lemmies)
    func aLemmyPostKeepsItsLinkInAnEditAndCanBeDeleted(network: Network) async throws {
        let member = try await Member(of: network)
        let post = try await member.home()[0]
        #expect(try await member.thread(post.id).permissions == [.edit, .delete])
        #expect(try await member.source.sourceText(of: post.id, in: member.context) == "How hard?")
        try await member.source.setText("How *gently*?", of: post.id, in: member.context)
        let edited = try await member.home()[0]
        #expect(edited.html == "How *gently*?" && edited.url == post.url && edited.title == post.title)
        for _ in 1...2 { try await member.source.delete(post.id, in: member.context) }
        #expect(try await !member.home().contains { $0.id == post.id })
    }

    @Test(arguments: lemmies)
    func anEditThatLemmyRewritesStillCounts(network: Network) async throws {
        let member = try await Member(of: network)
        let id = try await member.ownComment("See").id
        for _ in 1...2 {
            try await member.source.setText("See https://a.example/?utm_source=feed", of: id, in: member.context)
        }
        #expect(member.posted == ["See https://a.example/"])
    }

    @Test func lemmyFormatsWithoutARequest() async throws {
        let member = try await Member(of: .lemmy, isLoggedIn: false)
        #expect(try await member.source.formatted("*Hi*", in: member.context) == Body("*Hi*", format: .markdown))
        #expect(member.sites.web.requests.isEmpty)
    }

    @Test(arguments: lemmies)
    func aDownvoteReplacesAnUpvoteUntilItIsTakenBack(network: Network) async throws {
        let member = try await Member(of: network)
        #expect(try await member.comment(oatsComment)?.permissions == .downvote)
        try await member.source.setVote(true, on: oatsComment, in: member.context)
        member.loseNextAnswer()
        _ = try await failure { try await member.source.downvote(oatsComment, in: member.context) }
        try await member.source.downvote(oatsComment, in: member.context)
        let downvoted = try await member.comment(oatsComment)
        #expect(downvoted?.downvoted == true && downvoted?.upvoted == false)
        try await member.source.setVote(false, on: oatsComment, in: member.context)
        #expect(try await member.comment(oatsComment)?.downvoted == false)
        #expect(member.sites.web.requests.count { $0.address.path.hasSuffix("/site") } == 4, "One for all the threads")
    }

    @Test(arguments: lemmies)
    func noDownvoteIsOfferedOrSentWhereTheInstanceForbidsIt(network: Network) async throws {
        let member = try await Member(of: network)
        member.sites.lemmy.withLock { $0.allowsDownvotes = false }
        #expect(try await member.comment(oatsComment)?.permissions == [])
        #expect(try await member.thread("lemmy.example.org/post/7").comments.allSatisfy { $0.permissions == [] })
        let error = try await failure { try await member.source.downvote(oatsComment, in: member.context) }
        #expect(error.problem.contains("downvotes off"))
        #expect(!member.sites.web.requests.contains { $0.address.path.hasSuffix("/like") })
    }

    @Test(arguments: Subject.plugins)
    func aStrangerIsOfferedNothing(subject: Subject) async throws {
        let context = try SampleWeb().web.context
        let source = try #require(try await subject.source() as? any ThreadSource)
        let first = try await source.page(PageRequest(feed: subject.feed), in: context).items[0]
        let thread = try await source.thread(ThreadRequest(id: first.id), in: context)
        #expect(thread.viewer == nil && thread.permissions ?? [] == [])
        #expect(thread.comments.allSatisfy { $0.permissions == [] && $0.downvoted == nil })
    }
}
