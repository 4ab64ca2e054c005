import AggKit
import CCSV
import Platform

/// libcsv's functions. The library is opened on use: its licence is the LGPL, so it is not linked into the program.
struct LibCSV {
    typealias Parser = UnsafeMutablePointer<csv_parser>
    typealias OnField = @convention(c) (UnsafeMutableRawPointer?, Int, UnsafeMutableRawPointer?) -> Void
    typealias OnRowEnd = @convention(c) (Int32, UnsafeMutableRawPointer?) -> Void

    let initialize: @convention(c) (Parser, UInt8) -> Int32
    let setDelimiter: @convention(c) (Parser, UInt8) -> Void
    let setBlockSize: @convention(c) (Parser, Int) -> Void
    let parse: @convention(c) (Parser, UnsafeRawPointer?, Int, OnField, OnRowEnd, UnsafeMutableRawPointer) -> Int
    let finish: @convention(c) (Parser, OnField, OnRowEnd, UnsafeMutableRawPointer) -> Int32
    let free: @convention(c) (Parser) -> Void

    init() throws {
        let missing = AggError(
            .failed, "CSV cannot be read, because libcsv.so.3 is missing.",
            remedy: "Install the package libcsv3, or your system's equivalent.")
        let library = try SharedLibrary("libcsv.so.3", failure: missing)
        initialize = try library.symbol("csv_init")
        setDelimiter = try library.symbol("csv_set_delim")
        setBlockSize = try library.symbol("csv_set_blk_size")
        parse = try library.symbol("csv_parse")
        finish = try library.symbol("csv_fini")
        free = try library.symbol("csv_free")
    }
}
