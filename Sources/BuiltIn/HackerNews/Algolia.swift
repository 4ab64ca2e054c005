import AggKit
import FoundationEssentials

/// The search API at hn.algolia.com.
struct Algolia {
    struct Results: Decodable {
        let hits: [Hit]
        let nbHits, nbPages: Int?
        let message: String?
    }

    /// Old hits hold null or "" in unused fields, and new ones leave them out.
    struct Hit: Decodable {
        let objectID: String
        let title, url, author, storyText, commentText, storyTitle: String?
        let points, numComments, parentId: Int?
        let createdAtI: Date?

        var item: Item {
            let page = Site.url(ofItem: objectID)
            let comment = Body.html(commentText)
            return Item(
                id: objectID, title: comment == nil ? title : nil, url: url?.nonBlank ?? page, discussionURL: page,
                author: author, published: createdAtI, score: comment == nil ? points : nil,
                comments: comment == nil ? numComments : nil, body: comment ?? .html(storyText),
                context: comment == nil ? nil : ReplyContext(story: storyTitle))
        }
    }

    private struct Node: Decodable {
        let id: Int
        let type, author, title, url, text: String?
        let points, storyId: Int?
        let createdAtI: Date?
        let children: [Node]?

        var comments: [Comment] {
            (children ?? []).filter { $0.type != "pollopt" }.sorted { $0.id < $1.id }.flatMap { child in
                let comment = Comment(
                    id: String(child.id), parent: String(id), author: child.author, published: child.createdAtI,
                    body: .html(child.text), state: child.text == nil ? .deleted : .live)
                return [comment] + child.comments
            }
        }
    }

    private struct Refusal: Decodable { let message: String }

    static let matchingURLs = ("restrictSearchableAttributes", "url")
    private static let origin = "https://hn.algolia.com/api/v1/"

    let http: any HTTPClient

    func search(_ order: SearchRequest.Order, _ parameters: [(String, String)]) async throws -> Results {
        let path = order == .popular ? "search?" : "search_by_date?"
        // Otherwise "rust" finds "just" and "must" too, and a list by date mixes those in with the true matches.
        let query = WebAddress.query(parameters + [("typoTolerance", "false")])
        let response = try await http.send(HTTPRequest(Self.origin + path + query))
        if response.status == 400, let refusal = try? response.decode(Refusal.self) {
            throw AggError(
                .failed, "Algolia refused the search: \(refusal.message).", remedy: "Try it with fewer options.")
        }
        return try response.requiringSuccess().decode()
    }

    func thread(_ id: String) async throws -> Discussion {
        var root: Node = try await http.json(from: Self.origin + "items/" + id)
        if root.type == "comment", let story = root.storyId {
            root = try await http.json(from: Self.origin + "items/\(story)")
        }
        let page = Site.url(ofItem: String(root.id))
        let comments = root.comments
        // Algolia does not give the words and votes of a poll's options.
        let options = root.type == "poll" ? try? await Firebase(http: http).options(ofPoll: String(root.id)) : nil
        try Task.checkCancellation()
        let story = Item(
            id: String(root.id), title: root.title, url: root.url?.nonBlank ?? page, discussionURL: page,
            author: root.author, published: root.createdAtI, score: root.points, comments: comments.count,
            body: .html(root.text))
        var notice = "This thread comes from Algolia: oldest first rather than ranked, perhaps behind, without votes."
        if root.type == "poll", options == nil { notice += " The poll's options could not be fetched." }
        return Discussion(
            item: story, comments: comments, focus: story.id == id ? nil : id, notice: notice, poll: options)
    }
}
