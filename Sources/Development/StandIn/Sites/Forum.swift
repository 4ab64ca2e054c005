import AggKit
import FoundationEssentials

/// What the stand-in Hacker News knows, and the ways in which it can be made to misbehave.
package struct Forum: Sendable {
    package struct Post: Sendable, Decodable {
        package let id: Int
        package var parent: Int?
        package var by, title, url, text: String?
        package var score: Int?
        package var time = Date.now
        /// `job`, `poll`, `option`, `flagged`, `faded`, `deleted` or `collapsed`. An option's parent is its poll.
        package var mark: String?
        var typedText: String?

        package init(id: Int, parent: Int? = nil, by: String, title: String? = nil, text: String? = nil) {
            self.id = id
            self.parent = parent
            self.by = by
            self.title = title
            self.text = text
        }
    }

    struct NestedPost {
        let post: Post
        let depth: Int
    }

    package enum Fault: Sendable {
        case sorry, unknownMarkup, captcha, dropsVotes, tooLateToUnvote, tooFast, wantsConfirmation
        /// The user can neither downvote nor flag, and may not post a Show HN.
        case newAccount
        /// Threads take no comments, and the token of the form for stories is stale.
        case closed, expiredForm
        /// Pages still link to editing and deleting, but the time for both is up.
        case tooLateToChange
        /// A story, a reply, an edit or a deletion gets the usual answer, and has no effect.
        case dropsChanges
        /// A change is made, but the connection breaks before the answer.
        case losesAnswer
        case apisDown
    }

    package static let user = "ann"
    package static let password = "sample password"
    /// It is on the user's own page, and must go nowhere else.
    package static let email = "ann@private.example.org"
    package static let poll = 300

    /// Stories in ranked order, and comments in display order.
    package var posts: [Post]
    package var faults: Set<Fault> = []
    package var votes: Set<Int> = []
    package var downvotes: Set<Int> = []
    package var flags: Set<Int> = []
    package var favorites: Set<Int> = []
    package var sessions: Set<String> = []
    /// How many comments a page of a thread holds.
    package var threadPageSize = Int.max

    /// The sample posts, then enough plain stories to fill a third page.
    package init() throws {
        posts = try [Post](json: Fixtures.text("hackernews/posts.json").utf8)
        let subjects = ["tide tables", "bus timetables", "moss", "pipe organs", "slide rules", "lighthouses", "knots"]
        let forms = ["A short history of ", "What I got wrong about ", "The mathematics of ", "Notes on "]
        for number in 0..<56 {
            let title = forms[number % 4] + subjects[number % 7] + (number < 28 ? "" : ", part 2")
            var story = Post(id: 2000 + number, by: ["bo", "cy", "dee"][number % 3], title: title)
            story.url = "https://essays.example.org/\(number)"
            story.score = 90 - number
            story.time -= Double(number + 5) * 1500
            posts.append(story)
        }
    }

    /// Adds a poll at the end of the ranking. Its options have the next three ids.
    package mutating func addPoll() {
        var story = Post(id: Self.poll, by: "quill", title: "Poll: Where do you read?", text: "Pick all that apply.")
        story.mark = "poll"
        posts.append(story)
        for (index, text) in ["On the train", "In bed", "At a desk, while the tests run"].enumerated() {
            var option = Post(id: Self.poll + 1 + index, parent: Self.poll, by: "quill", text: text)
            option.mark = "option"
            option.score = 12 + 9 * index
            posts.append(option)
        }
    }

    var stories: [Post] { posts.filter { $0.parent == nil } }

    func post(_ id: String?) -> Post? { posts.first { String($0.id) == id } }

    func story(of post: Post) -> Post { self.post(post.parent.map(String.init)).map(story(of:)) ?? post }

    func replies(to id: Int) -> [Post] { posts.filter { $0.parent == id && $0.mark != "option" } }

    func options(of id: Int) -> [Post] { posts.filter { $0.parent == id && $0.mark == "option" } }

    /// A post's points, with the user's vote if it is a poll's option.
    func score(of post: Post) -> Int { (post.score ?? 1) + (post.mark == "option" && votes.contains(post.id) ? 1 : 0) }

    /// Whether the post is the user's, and under two hours old.
    func isRecentAndOwn(_ post: Post) -> Bool { post.by == Self.user && post.time > .now - 7200 }

    func isEditable(_ post: Post) -> Bool { isRecentAndOwn(post) && !faults.contains(.tooLateToChange) }

    /// Every comment under `id`, in display order.
    func tree(under id: Int) -> [NestedPost] {
        let children = Dictionary(grouping: posts.filter { $0.mark != "option" }, by: \.parent)
        func walk(_ id: Int, depth: Int) -> [NestedPost] {
            children[id, default: []].flatMap { [NestedPost(post: $0, depth: depth)] + walk($0.id, depth: depth + 1) }
        }
        return walk(id, depth: 0)
    }
}
