import Model
import Support

extension Command {
    /// Other programs' words for our commands.
    private static let synonyms = [
        "reload": "refresh", "update": "refresh", "fetch": "refresh", "ls": "list", "rm": "remove", "delete": "remove",
        "unsubscribe": "remove", "sub": "add", "subscribe": "add", "follow": "add", "rename": "edit", "star": "save",
        "upvote": "vote", "settings": "config", "version": "--version",
    ]

    /// What to type in place of a first word that is no command.
    static func guess(for word: String) -> String? {
        if Ref(word) != nil, word.contains(where: \.isNumber) { return "show " + word }
        // A short word that begins differently is another word, as `note` is to `vote`. Its first two may be swapped.
        let isShort = word.count <= 4
        let start = word.lowercased().prefix(2)
        let names = all.map(\.name).filter { !isShort || $0.first.map(start.contains) == true }
        return synonyms[word] ?? Spelling.nearest(to: word, among: names)
    }
}
