/// The release of `agg` that this code belongs to.
public let aggVersion = "1.1.0"
