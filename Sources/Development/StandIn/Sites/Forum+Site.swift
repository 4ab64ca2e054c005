import AggKit

/// The forum as news.ycombinator.com.
extension Forum {
    package static let host = "news.ycombinator.com"
    static let captchaPage = "Validation required. <div class='g-recaptcha'></div>"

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
        case "vote", "fave", "flag", "comment", "submit", "r", "edit", "xedit", "delete-confirm", "xdelete":
            guard viewer != nil else { return .html(ForumForms.login("You have to be logged in to \(path).")) }
            return change(at: path, request) ?? form(at: path, request)
        case "x": return refusal(request)
        case "showlim": return .html(ForumPages.page("Show HN is closed to new accounts for now."))
        case "user": return .html(request["id"].flatMap(pages.profile(of:)) ?? "No such user.")
        case "threads": return .html(pages.comments(by: request["id"] ?? ""))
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
        case "ask": stories.filter { $0.title?.hasPrefix("Ask HN") == true || $0.mark == "poll" }
        case "show": stories.filter { $0.title?.hasPrefix("Show HN") == true }
        case "jobs": stories.filter { $0.mark == "job" }
        case "submitted": stories.filter { $0.by == request["id"] }.sorted { $0.time > $1.time }
        case "favorites": stories.filter { favorites.contains($0.id) }
        case "upvoted": stories.filter { votes.contains($0.id) }
        case "from": stories.filter { $0.url?.contains(request["site"] ?? "") == true }
        default: nil
        }
    }

    private mutating func logIn(_ request: Request) -> Response {
        if faults.contains(.captcha) { return .html(Self.captchaPage) }
        guard request.field("acct") == Self.user, request.field("pw") == Self.password else {
            return .html(ForumForms.login("Bad login."))
        }
        let session = "\(Self.user)&secret\(UInt32.random(in: 0...UInt32.max))"
        sessions.insert(session)
        return .redirect(to: "news", cookie: "user=\(session); Secure; HttpOnly; Max-Age=300000000")
    }

    /// A form that only a logged-in user gets.
    private func form(at path: String, _ request: Request) -> Response {
        guard path != "submit" else { return .html(ForumPages.page(ForumForms.submit)) }
        guard let post = post(request["id"]) else { return .html("No such item.") }
        if path == "edit" { return .html(ForumPages.page(ForumForms.edit(post, hasToken: isEditable(post)))) }
        return .html(isEditable(post) ? ForumPages.page(ForumForms.delete(post)) : "You can't delete that.")
    }
}
