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
        /// `job`, `flagged`, `faded`, `deleted` or `collapsed`.
        package var mark: String?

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
        /// A comment is taken, but the connection breaks before the answer.
        case losesAnswer
        case apisDown
    }

    package static let user = "ann"
    package static let password = "sample password"

    /// Stories in ranked order, and comments in display order.
    package var posts: [Post]
    package var faults: Set<Fault> = []
    package var votes: Set<Int> = []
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

    var stories: [Post] { posts.filter { $0.parent == nil } }

    func post(_ id: String?) -> Post? { posts.first { String($0.id) == id } }

    func story(of post: Post) -> Post { self.post(post.parent.map(String.init)).map(story(of:)) ?? post }

    func replies(to id: Int) -> [Post] { posts.filter { $0.parent == id } }

    /// Every comment under `id`, in display order.
    func tree(under id: Int) -> [NestedPost] {
        let children = Dictionary(grouping: posts, by: \.parent)
        func walk(_ id: Int, depth: Int) -> [NestedPost] {
            children[id, default: []].flatMap { [NestedPost(post: $0, depth: depth)] + walk($0.id, depth: depth + 1) }
        }
        return walk(id, depth: 0)
    }
}
