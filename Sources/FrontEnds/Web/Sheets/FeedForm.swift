import Actions
import AggKit
import Host
import Hypertext
import Model

/// The fields of a feed's form. It comes back with what it first showed, so that only what the user changed is changed.
struct FeedForm: Codable {
    private let name: String
    private let tags: [String]
    private let address: String
    /// Whether each toggle was on, by the name of its action.
    private let toggles: [String: Bool]
    private let isPrivate: Bool

    init(_ feed: Feed) {
        name = feed.options.name ?? ""
        tags = feed.options.tags
        address = feed.maskedAddress
        let states = FeedAction.toggles.filter { $0.action.isOffered(on: feed) }.map { action, toggle in
            (action.rawValue, feed[keyPath: toggle.state])
        }
        toggles = Dictionary(uniqueKeysWithValues: states)
        isPrivate = feed.isPrivate
    }

    static func tags(in text: String?) -> [String] { FeedOptions().readingTags(in: text ?? "") }

    /// What the user changed, with the move to a new address if there is one.
    static func changes(in context: RequestContext) throws -> (edit: FeedEdit, move: AddressChanges.Change?) {
        let shown = try FeedForm(json: context.required("shown").utf8)
        func changed(_ field: String, from before: Bool?) -> Bool? {
            let isOn = context[field] != nil
            return before == nil || isOn == before ? nil : isOn
        }
        var edit = FeedEdit()
        if context["tags"] != shown.typedTags {
            edit = FeedEdit(tagsOf: FeedOptions(tags: shown.tags), typed: context["tags"] ?? "")
        }
        if context["name"] != shown.name { edit.name = context["name"] }
        for (action, toggle) in FeedAction.toggles {
            edit[keyPath: toggle.edit] = changed(action.rawValue, from: shown.toggles[action.rawValue])
        }
        edit.isPrivate = changed("private", from: shown.isPrivate)
        let address = try context.required("address")
        return (edit, address == shown.address ? nil : AddressChanges.Change(address: address))
    }

    private var typedTags: String { tags.joined(separator: ", ") }

    func html(for feed: Feed) throws -> HTML {
        Form(Href("feeds", "edit"), ["id": feed.key.alias, "shown": try jsonText()]).stacked {
            Field("Name", name: "name").text(name, example: feed.state.title)
            Field("Folders, with commas between them", name: "tags").text(typedTags)
            Field("Address", name: "address").text(address, isRequired: true)
            for action in FeedAction.allCases {
                toggles[action.rawValue].map {
                    Field(action.declaration.title, name: action.rawValue).checkbox(isOn: $0)
                }
            }
            Field("Keep it private: ask no other site about it", name: "private").checkbox(isOn: isPrivate)
            Button("Save", style: .primary).submit
        }
    }
}
