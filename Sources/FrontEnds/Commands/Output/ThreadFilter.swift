import AggKit
import Model

/// Which of a thread's comments to print.
struct ThreadFilter {
    enum Author {
        case ofStory
        case named(String)
    }

    var onlyNew = false
    var showsMuted = false
    var depth: Int?
    var author: Author?

    /// The person whose comments are wanted, or `nil` if everyone's are.
    func person(in thread: StoredThread) throws -> Person? {
        switch author {
        case nil:
            return nil
        case .ofStory:
            if let person = thread.story.person { return person }
            throw AggError(.failed, "The story names no author.", remedy: "Name someone with --by.")
        case .named(let name):
            if let person = thread.person(named: name.removingPrefix(thread.story.key.source + ":") ?? name) {
                return person
            }
            throw AggError(.misuse, "--by needs a name.")
        }
    }

    func apply(to whole: StoredThread) throws -> StoredThread {
        let person = try person(in: whole)
        var thread = person.map(whole.keeping(commentsBy:)) ?? whole
        if onlyNew { thread = thread.keeping { $0.isNew && (person == nil || $0.person == person) } }
        if let depth { thread.entries.removeAll { $0.depth >= depth } }
        for index in thread.entries.indices where showsMuted { thread.entries[index].isRevealed = true }
        return thread
    }
}
