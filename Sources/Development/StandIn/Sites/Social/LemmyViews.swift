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
            let person: SampleJSON = ["id": 9, "name": .text(Forum.user)]
            return try .json(isKnown ? ["my_user": ["local_user_view": ["person": person]]] : [:])
        case "post/list":
            let isEmpty = request["type_"]?.lowercased() == "subscribed" && !isKnown
            return try .json(.object([isV4 ? "items" : "posts": list { !$0.isComment && !isEmpty }]))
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
        own[entry.isComment ? "content" : "name"] = .text(entry.text)
        if entry.isComment {
            own["path"] = .text([0, entry.parent, entry.id].compactMap { $0?.description }.joined(separator: "."))
            own["deleted"] = false
            own["removed"] = false
        }
        own["url"] = SampleJSON(entry.link)
        let comments = SampleJSON(entry.id == 1 ? instance.entries.count(where: \.isComment) : 0)
        var view: SampleJSON = ["creator": ["id": entry.author == Forum.user ? 9 : 5, "name": .text(entry.author)]]
        if isV4 {
            own["score"] = 4
            own["comments"] = comments
            view["community"] = ["name": "farm", "visibility": entry.isPrivate ? "private" : "public"]
            if isKnown, entry.isUpvoted { view[entry.kind + "_actions"] = ["vote_is_upvote": true] }
        } else {
            view["counts"] = ["score": 4, "comments": comments, "child_count": 0]
            view["community"] = [
                "name": "farm", "visibility": entry.isPrivate && !instance.isUpgraded ? "LocalOnly" : "Public",
            ]
            if isKnown, entry.isUpvoted { view["my_vote"] = 1 }
        }
        view[entry.kind] = own
        if entry.isComment, let post = instance.entries.first { view["post"] = self.view(post)["post"] }
        return view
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
