import AggKit
import Support
import Transport

// What an imported link's own text says about whether it may be shared or requested.

extension WebAddress {
    private static let actions: Set<String> = [
        "accept", "activate", "approve", "cancel", "confirm", "confirmation", "deactivate", "decline", "delete",
        "destroy", "disable", "logoff", "logout", "optout", "reboot", "remove", "reset", "restart", "revoke",
        "shutdown", "signout", "unsub", "unsubscribe", "verify",
    ]
    /// A longer part of an address is taken for a headline, such as `how-to-delete-a-branch`.
    private static let mostWordsInAction = 3

    /// Whether whoever has the link could act as the user. A random path alone is no sign, as many pages have one.
    var holdsSecret: Bool {
        // The link's key has no tracking parameters, which look random too.
        let parameters =
            Tokens.findNamed(inParametersOf: description) + Tokens.find(inParametersOf: description.linkKey)
        return !parameters.isEmpty || (namesAction && hasTokenInPath)
    }

    /// Whether it seems to be a page on the internet that can be requested without using it up or setting anything off.
    var isSafeToFetchUnasked: Bool {
        AddressPolicy.internetOnly.allows(self) && credentials == nil && !holdsSecret && !hasTokenInPath && !namesAction
    }

    private var hasTokenInPath: Bool { !Tokens.find(in: "\(scheme)://\(host)\(path)").isEmpty }

    private var namesAction: Bool {
        let parameters = (query ?? "").split { "&;=".contains($0) }.map { String($0).percentDecoded }
        return (segments + parameters).contains { part in
            let words = Self.words(in: part)
            let pairs = zip(words, words.dropFirst()).map { $0 + $1 }
            return words.count <= Self.mostWordsInAction && (words + pairs).contains(where: Self.actions.contains)
        }
    }

    /// The words of `log_out.php` or `confirmEmail`, in lower case.
    private static func words(in part: String) -> [String] {
        var spaced = ""
        for character in part {
            if character.isUppercase, spaced.last?.isLowercase == true { spaced += " " }
            spaced += character.isLetter ? String(character) : " "
        }
        return spaced.lowercased().split(separator: " ").map(String.init)
    }
}
