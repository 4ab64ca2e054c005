import AggKit
import OldLibrary
import Platform
import Syndication

/// The user's choices as a JSON document: a device's file in the sync folder, and the output of `export --json`.
struct Archive: Codable {
    static let currentFormat = 1

    private struct Header: Decodable { let format: Int }

    var format = currentFormat
    var choices: [Choice]
    /// Only in an export.
    var settings: [String: String]?

    init(choices: [Choice], settings: [String: String]? = nil) { (self.choices, self.settings) = (choices, settings) }

    /// A half-copied file is not valid JSON, so it can never be mistaken for a whole one.
    init(reading bytes: [UInt8], name: String) throws {
        do {
            guard try Header(json: bytes).format <= Self.currentFormat else {
                throw AggError(.failed, "\(name) was written by a newer agg.", remedy: "Upgrade agg on this device.")
            }
            self = try Archive(json: bytes)
        } catch let error as DecodingError {
            throw AggError(.unreadable, "\(name) is incomplete or is not agg's: \(AggError(error).problem)")
        }
    }
}

extension Choice {
    /// Whether the choice would make this device run a program or read a file, and so may not cross to another.
    var isDeviceBound: Bool {
        guard kind == .subscription else { return false }
        let address = (try? subscription)?.address
        return [key, address ?? key].contains { CommandSource.runsProgram($0) || $0.hasPrefix("file:") }
    }
}
