import AggKit

/// What a ``LemmyInstance`` shows to one caller, in one version of the API.
struct LemmyViews {
    typealias Entry = LemmyInstance.Entry

    let instance: LemmyInstance
    let isV4, isKnown: Bool

    /// The answer to a read that needs no account, or `nil` for any other request.
    func answer(_ path: String, _ request: Request) throws -> Response? {
        // Each version refuses the other's spelling.
        let words = [request["sort"], request["type_"]].compactMap { $0?.first }
        guard words.allSatisfy({ $0.isLowercase == isV4 }) else {
            return Response("Query deserialize error", status: 400)
        }
        let isCutByTime = isKnown && instance.hasEagerSettings && request["time_range_seconds"] == nil
        switch path {
        case "post/list" where isCutByTime, "comment/list" where isCutByTime: return try .json(["items": []])
        case "site":
            var site: SampleJSON = ["site_view": ["local_site": settings]]
            if isKnown { site["my_user"] = ["local_user_view": ["person": person(Forum.user)]] }
            return try .json(site)
        case isV4 ? "person" : "user", "person/content":
            return try details(request, isContent: path == "person/content")
        case "post/list":
            let isEmpty = request["type_"]?.lowercased() == "subscribed" && !isKnown
            return try .json(.object([isV4 ? "items" : "posts": list { !$0.isComment && !$0.isDeleted && !isEmpty }]))
        case "comment/list":
            let parent = request["parent_id"].flatMap { Int($0) }
            let branch = list { $0.isComment && (parent == nil || $0.id == parent || $0.parent == parent) }
            return try .json(.object([isV4 ? "items" : "comments": request["post_id"] == "1" ? branch : []]))
        case "post":
            let isOfComment = instance.entries.contains { $0.isComment && String($0.id) == request["comment_id"] }
            let post = instance.entries.first { !$0.isComment && String($0.id) == (isOfComment ? "1" : request["id"]) }
            guard let post, isKnown || !post.isPrivate else { return try LemmyInstance.refusal("couldnt_find_post") }
            return try .json(["post_view": view(post)])
        case "search": return try .json(search(request))
        default: return nil
        }
    }

    func inbox(_ path: String, _ request: Request) -> SampleJSON? {
        let replies = instance.entries.filter { $0.isComment && $0.author != Forum.user }
        switch path {
        case "user/replies": return ["replies": .array(replies.map(view))]
        case "user/mention": return ["mentions": .array(replies.map(view))]
        case "account/notification/list" where isV4:
            guard request["page_cursor"] == nil else { return ["items": .array([])] }
            let message: SampleJSON = [
                "notification": ["kind": "private_message"], "data": ["type_": "private_message"],
            ]
            let notifications = replies.map { entry -> SampleJSON in
                var data = view(entry)
                data["type_"] = "comment"
                return ["notification": ["kind": "reply"], "data": data]
            }
            return ["items": .array(notifications + [message]), "next_page": "older"]
        default: return nil
        }
    }

    func view(_ entry: Entry) -> SampleJSON {
        var own: SampleJSON = ["id": .number(entry.id), "ap_id": SampleJSON(entry.address)]
        own[isV4 ? "published_at" : "published"] = SocialAccount.time
        own[entry.isComment ? "content" : "name"] = .text(entry.isComment && entry.isDeleted ? "" : entry.text)
        own["deleted"] = .flag(entry.isDeleted)
        own["creator_id"] = person(entry.author)["id"]
        own["body"] = SampleJSON(entry.body)
        if entry.editCount > 0 { own[isV4 ? "updated_at" : "updated"] = "2026-03-01T10:00:00.\(entry.editCount)Z" }
        if entry.isComment {
            own["path"] = .text([0, entry.parent, entry.id].compactMap { $0?.description }.joined(separator: "."))
            own["removed"] = false
        }
        own["url"] = SampleJSON(entry.link)
        let comments = SampleJSON(entry.id == 1 ? instance.entries.count(where: \.isComment) : 0)
        var view: SampleJSON = ["creator": person(entry.author)]
        let hasVote = isKnown && (entry.isUpvoted || entry.isDownvoted)
        if isV4 {
            own["score"] = 4
            own["comments"] = comments
            view["community"] = ["name": "farm", "visibility": entry.isPrivate ? "private" : "public"]
            if hasVote { view[entry.kind + "_actions"] = ["vote_is_upvote": .flag(entry.isUpvoted)] }
        } else {
            view["counts"] = ["score": 4, "comments": comments, "child_count": 0]
            view["community"] = [
                "name": "farm", "visibility": entry.isPrivate && !instance.isUpgraded ? "LocalOnly" : "Public",
            ]
            if hasVote { view["my_vote"] = entry.isUpvoted ? 1 : -1 }
        }
        view[entry.kind] = own
        if entry.isComment, let post = instance.entries.first { view["post"] = self.view(post)["post"] }
        return view
    }

    private var settings: SampleJSON {
        let mode: SampleJSON = instance.allowsDownvotes ? "all" : "disable"
        if isV4 { return ["post_downvotes": mode, "comment_downvotes": mode] }
        // Lemmy 1.0 always says yes in version 3.
        return ["enable_downvotes": .flag(instance.allowsDownvotes || instance.isUpgraded)]
    }

    /// - Parameter name: With `@INSTANCE` for someone from elsewhere.
    private func person(_ name: String) -> SampleJSON {
        let (user, host) = name.cut(at: "@") ?? (name, LemmyInstance.host)
        var person: SampleJSON = [
            "id": name == Forum.user ? 9 : 5, "name": .text(user), "bio": SampleJSON(SocialAccount.about[user]),
            "display_name": .text(SocialAccount.displayName(of: user)),
        ]
        person[isV4 ? "ap_id" : "actor_id"] = "https://\(host)/u/\(user)"
        person[isV4 ? "published_at" : "published"] = SocialAccount.joined
        return person
    }

    /// A person, and what they wrote. Version 4 gives the two apart.
    private func details(_ request: Request, isContent: Bool) throws -> Response {
        let name = request["username"]?.lowercased() ?? ""
        guard instance.entries.contains(where: { $0.author == name }) else {
            return try LemmyInstance.refusal(isV4 ? "not_found" : "couldnt_find_person", status: isV4 ? 404 : 400)
        }
        let posts = list { $0.author == name && !$0.isComment }
        let comments = list { $0.author == name && $0.isComment }
        if isContent { return try .json(["items": request["type_"] == "comments" ? comments : posts]) }
        let view: SampleJSON = ["person": person(name)]
        return try .json(isV4 ? ["person_view": view] : ["person_view": view, "posts": posts, "comments": comments])
    }

    private func search(_ request: Request) -> SampleJSON {
        let words = request[isV4 ? "search_term" : "q"] ?? ""
        let isByLink = isV4 ? request["post_url_only"] == "true" : request["type_"] == "Url"
        let wantsComments = request["type_"]?.lowercased() == "comments"
        let hits = list { $0.isComment == wantsComments && (isByLink ? $0.link == words : $0.text.contains(words)) }
        return ["posts": wantsComments ? [] : hits, "comments": wantsComments ? hits : []]
    }

    private func list(where isWanted: (Entry) -> Bool) -> SampleJSON {
        .array(instance.entries.filter { isWanted($0) && (isKnown || !$0.isPrivate) }.map(view))
    }
}
