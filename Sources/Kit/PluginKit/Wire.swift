import AggKit
import FoundationEssentials

/// A method of the plugin protocol, with the types that travel each way. Host and plugin share these declarations.
package struct Method<Parameters: Codable & Sendable, Result: Codable & Sendable>: Sendable {
    package let name: String
}

/// The messages of the plugin protocol, as docs/plugin-protocol.md describes them.
package enum Wire {
    package static let version = 1

    // The host calls these.
    package static let describe = Method<Greeting, Introduction>(name: "describe")
    package static let resolve = Method<Text, String?>(name: "resolve")
    package static let page = Method<PageRequest, Page>(name: "page")
    package static let thread = Method<ThreadRequest, Discussion>(name: "thread")
    package static let search = Method<SearchRequest, SearchResults>(name: "search")
    package static let link = Method<Text, ItemLink?>(name: "link")
    package static let discussions = Method<Text, [Item]>(name: "discussions")
    /// The login of a plugin that declares no questions. It takes `user` and `password`, or `cookie`.
    package static let logIn = Method<[String: String], String>(name: "login")
    package static let loginStep = Method<LoginRequest, LoginStep>(name: "login.step")
    package static let logOut = Method<Nothing, Nothing?>(name: "logout")
    package static let currentUser = Method<Nothing, String?>(name: "whoami")
    package static let vote = Method<Toggle, Nothing?>(name: "vote")
    package static let favorite = Method<Toggle, Nothing?>(name: "favorite")
    package static let reply = Method<ReplyRequest, Nothing?>(name: "reply")
    package static let inbox = Method<InboxRequest, [Item]>(name: "inbox")
    package static let profile = Method<Name, Profile>(name: "profile")
    package static let submit = Method<Submission, SubmissionResult>(name: "submit")
    package static let sourceText = Method<Subject, String>(name: "source_text")
    package static let edit = Method<Edit, Nothing?>(name: "edit")
    package static let delete = Method<Subject, Nothing?>(name: "delete")
    package static let format = Method<Text, Body>(name: "format")
    package static let downvote = Method<Subject, Nothing?>(name: "downvote")
    package static let flag = Method<Toggle, Nothing?>(name: "flag")
    package static let connect = Method<ServerLogin, ServerAccount>(name: "sync.connect")
    package static let serverFeeds = Method<OfAccount<Nothing>, [ServerFeed]>(name: "sync.feeds")
    package static let changeFeed = Method<OfAccount<ServerFeedChange>, String>(name: "sync.change")
    package static let itemIDs = Method<OfAccount<Nothing>, ServerItemIDs>(name: "sync.ids")
    package static let serverItems = Method<OfAccount<[String]>, [ServerItem]>(name: "sync.items")
    package static let mark = Method<OfAccount<ServerMarkChange>, Nothing?>(name: "sync.mark")

    // The plugin calls these while it answers one of the above.
    package static let http = Method<Request, Response>(name: "http")
    package static let getCookie = Method<Entry, String?>(name: "cookie.get")
    package static let setCookie = Method<Entry, Nothing?>(name: "cookie.set")
    package static let getValue = Method<Entry, String?>(name: "store.get")
    package static let setValue = Method<Entry, Nothing?>(name: "store.set")
    package static let getSecret = Method<Entry, String?>(name: "secret.get")
    package static let setSecret = Method<Entry, Nothing?>(name: "secret.set")

    /// A placeholder for parameters or a result that do not matter. It decodes from any value.
    package struct Nothing: Codable, Sendable {
        package init() {}
        package init(from decoder: any Decoder) {}
    }

    package struct OfAccount<Request: Codable & Sendable>: Codable, Sendable {
        let account: ServerAccount
        let request: Request

        package init(_ account: ServerAccount, _ request: Request) {
            self.account = account
            self.request = request
        }
    }

    package struct Greeting: Codable, Sendable {
        let `protocol`: Int
        let agg: String

        package static let current = Greeting(protocol: Wire.version, agg: aggVersion)
    }

    package struct Text: Codable, Sendable {
        let text: String

        package init(_ text: String) { self.text = text }
    }

    /// A person.
    package struct Name: Codable, Sendable {
        let name: String

        package init(_ name: String) { self.name = name }
    }

    /// A story or a comment.
    package struct Subject: Codable, Sendable {
        let id: String

        package init(_ id: String) { self.id = id }
    }

    package struct Edit: Codable, Sendable {
        let id: String
        let text: String

        package init(id: String, text: String) {
            self.id = id
            self.text = text
        }
    }

    package struct InboxRequest: Codable, Sendable {
        let since: Date?

        package init(since: Date?) { self.since = since }
    }

    package struct Toggle: Codable, Sendable {
        let id: String
        let on: Bool

        package init(id: String, on: Bool) {
            self.id = id
            self.on = on
        }
    }

    /// A cookie, or a value in the plugin's store or secrets.
    package struct Entry: Codable, Sendable {
        package let name: String
        package var host: String?
        package var value: String?
    }
}
