import AggKit
import OldLibrary
import Platform
import StandIn
import Testing

@testable import OldHost

struct SyncTests {
    /// A library with its own copy of the shared folder, between which the test carries files.
    private struct Device {
        let library: Library
        let folder: Path

        init(in root: Path) throws {
            (library, folder) = (try Library(file: root / "library.db"), root / "shared")
            try folder.createDirectory()
        }

        func sync() async throws { _ = try await FolderSync(library: library, folder: folder, identity: "").run() }

        func choices() async throws -> Set<Choice> { Set(try await library.shareableChoices()) }
    }

    @Test(arguments: 1...8)
    func threeDevicesConvergeDespiteSkewAndHalfCopiedFiles(seed: Int) async throws {
        var random = Seeded(seed)
        let root = try Path.makeTemporaryDirectory()
        let devices = try (0..<3).map { try Device(in: root / "\($0)") }
        var ownFiles: [String] = []
        for device in devices {
            try await device.sync()
            ownFiles += device.folder.children.map(\.name)
        }
        func carry(from: Int, to: Int, isWhole: Bool) throws {
            let bytes = try (devices[from].folder / ownFiles[from]).read()
            try (devices[to].folder / ownFiles[from]).write(isWhole ? bytes : Array(bytes.prefix(bytes.count / 2)))
        }
        for _ in 0..<80 {
            let (index, key, isOn) = (random.number(0...2), "k\(random.number(0...3))", random.pick([true, false]))
            let library = devices[index].library
            switch random.number(0...6) {
            case 0: try await library.set(.mute, key, to: isOn ? "" : nil)
            case 1: try await library.set(.view, key, to: isOn ? "word\(index)" : nil)
            case 2:
                try await isOn
                    ? library.subscribe([Feed(address: "hn:" + key)])
                    : library.unsubscribe([Feed(address: "hn:" + key)])
            case 3:  // A choice made while the clock was centuries ahead.
                try await library.merge([
                    Choice(kind: .read, key: key, value: isOn ? "" : nil, stamp: 1 << 44 + random.number(0...2))
                ])
            case 4: try await library.setRead(isOn, keys: [key])
            default:
                try await devices[index].sync()
                try carry(from: index, to: (index + random.number(1...2)) % 3, isWhole: isOn)
            }
        }
        var made: Set<Choice> = []
        for device in devices {
            made.formUnion(try await device.choices())
            try await device.sync()
        }
        for from in 0..<3 { for to in 0..<3 where to != from { try carry(from: from, to: to, isWhole: true) } }
        let latest = Dictionary(made.map { ("\($0.kind) \($0.key)", $0.stamp) }, uniquingKeysWith: max)
        for device in devices {
            try await device.sync()
            let choices = try await device.choices()
            #expect(try await choices == devices[0].choices())
            #expect(Dictionary(choices.map { ("\($0.kind) \($0.key)", $0.stamp) }, uniquingKeysWith: max) == latest)
        }
        try root.remove()
    }
}
