import AggKit
import Fuzzing
import Glibc
import Platform
import Support

/// `agg-fuzz TARGET CORPUS [libFuzzer's flags]` fuzzes one parser. Alone, it lists them.
@main
enum Fuzzer {
    private typealias Callback = @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
    private typealias Arguments = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>

    private static let target = CommandLine.arguments.dropFirst().first.flatMap(FuzzTarget.init)

    @_silgen_name("LLVMFuzzerRunDriver")
    private static func drive(_: UnsafeMutablePointer<Int32>, _: UnsafeMutablePointer<Arguments>, _: Callback) -> Int32

    static func main() throws {
        guard let target, CommandLine.argc > 2 else {
            return print(FuzzTarget.allCases.map(\.rawValue).joined(separator: " "))
        }
        for seed in target.seeds { try (Path(CommandLine.arguments[2]) / StableHash(seed).hex).write(seed) }
        print("Fuzzing \(target)")
        var count = CommandLine.argc - 1
        var arguments = CommandLine.unsafeArgv + 1
        exit(drive(&count, &arguments, testOneInput))
    }

    fileprivate static func test(_ bytes: [UInt8]) {
        let verdict = waitForTask { await target?.run(bytes) }
        if case .broke(let promise) = verdict { fatalError(promise) }
    }
}

@_cdecl("LLVMFuzzerTestOneInput")
func testOneInput(_ start: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
    Fuzzer.test(Array(UnsafeBufferPointer(start: start, count: count)))
    return 0
}
