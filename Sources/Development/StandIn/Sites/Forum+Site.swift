import AggKit

/// The forum as news.ycombinator.com.
extension Forum {
    package static let host = "news.ycombinator.com"

    package mutating func answer(_ request: Request) -> Response {
        if faults.contains(.sorry) { return Response("Sorry.", status: 429) }
        if faults.contains(.unknownMarkup) { return .html("<html><body><div id='app'></div></body></html>") }
        let viewer = request.cookie("user").flatMap { sessions.contains($0) ? Self.user : nil }
        let pages = ForumPages(forum: self, viewer: viewer)
        let path = request.address.segments.first ?? "news"
        let number = request["p"].flatMap { Int($0) } ?? 1
        switch path {
        case "item": return .html(post(request["id"]).map { pages.item($0, page: number) } ?? "No such item.")
        case "login": return logIn(request)
        case "logout":
            sessions.remove(request.cookie("user") ?? "")
            return .redirect(to: "news")
        case "vote", "fave", "comment":
            guard viewer != nil else { return .html(ForumPages.loginForm("You have to be logged in to \(path).")) }
            return path == "comment" ? comment(request) : mark(request, isVote: path == "vote")
        case "x":
            let form = ForumPages.commentForm(parent: request["fnid"].flatMap { Int($0) } ?? 0, token: "confirmed")
            return .html("<html><body>Please confirm that this is your comment.\(form)</body></html>")
        case "newest":
            let newest = stories.sorted { $0.id > $1.id }
            let offset = newest.firstIndex { String($0.id) == request["next"] } ?? 0
            let next = newest.dropFirst(offset + 30).first?.id ?? 0
            return .html(pages.listing(newest, offset: offset, more: "newest?next=\(next)&amp;n=\(offset + 31)"))
        default:
            guard let stories = listing(path, request) else { return Response("Unknown.", status: 404) }
            // The ranking moves between two requests, so a page begins with the last story of the one before.
            return .html(pages.listing(stories, offset: (number - 1) * 29, more: "?p=\(number + 1)"))
        }
    }

    private func listing(_ path: String, _ request: Request) -> [Post]? {
        switch path {
        case "news", "best", "active", "front": stories
        case "ask", "show": stories.filter { $0.title?.lowercased().hasPrefix(path + " hn") == true }
        case "jobs": stories.filter { $0.mark == "job" }
        case "submitted": stories.filter { $0.by == request["id"] }
        case "favorites": stories.filter { favorites.contains($0.id) }
        case "upvoted": stories.filter { votes.contains($0.id) }
        case "from": stories.filter { $0.url?.contains(request["site"] ?? "") == true }
        default: nil
        }
    }

    private mutating func logIn(_ request: Request) -> Response {
        if faults.contains(.captcha) { return .html("Validation required. <div class='g-recaptcha'></div>") }
        guard request.field("acct") == Self.user, request.field("pw") == Self.password else {
            return .html(ForumPages.loginForm("Bad login."))
        }
        let session = "\(Self.user)&secret\(UInt32.random(in: 0...UInt32.max))"
        sessions.insert(session)
        return .redirect(to: "news", cookie: "user=\(session); Secure; HttpOnly; Max-Age=300000000")
    }

    private mutating func mark(_ request: Request, isVote: Bool) -> Response {
        if let id = post(request["id"])?.id, request["auth"] == ForumPages.token(for: id), !faults.contains(.dropsVotes)
        {
            let marks = isVote ? \Forum.votes : \Forum.favorites
            if request["how"] == "un" || request["un"] != nil {
                self[keyPath: marks].remove(id)
            } else {
                self[keyPath: marks].insert(id)
            }
        }
        return .redirect(to: "news")
    }

    private mutating func comment(_ request: Request) -> Response {
        guard let parent = post(request.field("parent")), let text = request.field("text") else {
            return .html("Please try again.")
        }
        if faults.contains(.tooFast) { return .redirect(to: "x?fnid=0&fnop=toofast") }
        let token = faults.contains(.wantsConfirmation) ? "confirmed" : ForumPages.token(for: parent.id)
        guard request.field("hmac") == token else { return .redirect(to: "x?fnid=\(parent.id)&fnop=commconfirm") }
        let html = text.trimmed.escapedForMarkup.replacing("\n\n", with: "<p>")
        posts.append(Post(id: 9000 + posts.count, parent: parent.id, by: Self.user, text: html))
        var response = Response.redirect(to: request.field("goto") ?? "news")
        response.hangsUp = faults.contains(.losesAnswer)
        return response
    }
}
