package(default_visibility = ["//:__subpackages__"])

# Only the fields of gls254, sect163r1 and sect233k1, for test builds that are slow to compile.
config_setting(
    name = "few_fields",
    define_values = {"fields": "few"},
)

# Every field on the emulated back ends too.
config_setting(
    name = "all_fields",
    define_values = {"fields": "all"},
)
