import AggKit
import Library
import Support

/// The user's choices as a JSON document: a device's file in the sync folder, and a backup.
struct Archive {
    static let currentFormat = 1

    var choices: [Choice]
    /// Only in a backup.
    var settings: [String: String]?
    /// How many entries were damaged, or are of kinds that only a newer `agg` knows.
    private(set) var unreadEntries = 0

    init(choices: [Choice], settings: [String: String]? = nil) {
        self.choices = choices
        self.settings = settings
    }

    /// A half-copied file is not valid JSON, so it can never be mistaken for a whole one.
    init(reading bytes: [UInt8], name: String) throws {
        let document: Document<Entry>
        do {
            document = try Document(json: bytes)
        } catch is NewerFormat {
            throw AggError(.failed, "\(name) was written by a newer agg.", remedy: "Upgrade agg on this device.")
        } catch let error as DecodingError {
            let problem = "\(name) is incomplete or is not agg's: \(AggError(error).problem)"
            throw AggError(.unreadable, problem, reason: .notImportable, cause: error)
        }
        let entries = document.choices + (document.moreChoices ?? [])
        choices = entries.compactMap(\.choice).filter(\.isWellFormed)
        settings = document.settings
        unreadEntries = entries.count - choices.count
    }

    /// The document, which holds no character that could drive a terminal.
    func text() throws -> String {
        let newer = choices.filter { !$0.kind.isInFirstRelease }
        let document = Document(
            choices: choices.filter(\.kind.isInFirstRelease), moreChoices: newer.isEmpty ? nil : newer,
            settings: settings)
        return try document.jsonText().escapingControlsForJSON
    }
}

extension Choice.Kind {
    /// 1.0 refuses a whole file for one kind in `choices` that it does not know, but passes over `more_choices`.
    fileprivate var isInFirstRelease: Bool {
        switch self {
        case .subscription, .read, .saved, .mute, .view: true
        case .rule, .programRule: false
        }
    }
}

private struct NewerFormat: Error {}

private struct Document<Element> {
    private enum CodingKeys: String, CodingKey {
        case format, choices, settings
        case moreChoices = "more_choices"
    }

    var format = Archive.currentFormat
    let choices: [Element]
    let moreChoices: [Element]?
    let settings: [String: String]?
}

extension Document: Encodable where Element: Encodable {}

extension Document: Decodable where Element: Decodable {
    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        format = try fields.decode(Int.self, forKey: .format)
        guard format <= Archive.currentFormat else { throw NewerFormat() }
        choices = try fields.decode([Element].self, forKey: .choices)
        moreChoices = try fields[.moreChoices]
        settings = try fields[.settings]
    }
}

/// A choice, or `nil` in place of one that cannot be read, so that the rest still can.
private struct Entry: Decodable {
    let choice: Choice?

    init(from decoder: any Decoder) throws {
        do {
            choice = try Choice(from: decoder)
        } catch is DecodingError {
            choice = nil
        }
    }
}
