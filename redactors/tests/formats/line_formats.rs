//! Views of env, INI and properties files.

use cc_redact_redactors::Format;

use crate::assert_views;

#[test]
fn env_values_are_hidden_however_they_are_written() {
    assert_views(
        Format::Env,
        false,
        &[
            ("A=1\n\nB = two words  \n", "A=█\n\nB = █  \n"),
            ("A=\nB=\"\"\nC=''\nD= # unset", "A=\nB=\"\"\nC=''\nD= # unset"),
            ("A=\" \"", "A=█"),
            (
                "export A=1\n\tdeclare -x B=\"2\"\nset -gx C 3\nsetenv D 4",
                "export A=█\n\tdeclare -x B=█\nset -gx C █\nsetenv D █",
            ),
            ("A: one\n\"B\"=2\nLog:Level=3\na.b-c=4\nD+=5", "A: █\n\"B\"=█\nLog:Level=█\na.b-c=█\nD+=█"),
            ("A=x#y\nB=#x\nC=x # why\nD=\"x # y\" # why", "A=█\nB=█\nC=█ # why\nD=█ # why"),
            ("PASSWORD=x #y\nPASSWORD= #y\nPORT=1 #why", "PASSWORD=█\nPASSWORD= █\nPORT=█ #why"),
            ("A=\"x\" y\nB='x'\"y # z\"\nC=`x # y`\nD=“x # y”", "A=█\nB=█\nC=█\nD=█"),
            ("A='it\\'s # x'\nB=\"{\"a\": \"b # c\"}\"\nC={\"a\": \"b # c\"}", "A=█\nB=█\nC=█"),
            ("A=it's # why", "A=█ # why"),
            ("export A=1 BB=2; export C=3", "export A=█ BB=█; export C=█"),
            ("export PHRASE=one two=three", "export PHRASE=█"),
            ("[ -n \"$CI\" ] && export A=1", "█ export A=█"),
            ("A=1\n\u{feff}B=2", "A=█\n\u{feff}B=█"),
        ],
    );
}

#[test]
fn env_values_over_several_lines_keep_the_line_count() {
    assert_views(
        Format::Env,
        false,
        &[
            ("A=\"x\n# y\nB=z\n\" # why\nC=1", "A=█\n\n\n # why\nC=█"),
            ("A='x\ny'", "A=█\n "),
            ("A=\"\"\"\nx \" y\n\"\"\"\nB=1", "A=█\n\n\nB=█"),
            ("A=x\\\ny=z\nB=1", "A=█\n\nB=█"),
            ("DIR=C:\\x\\\nB=1", "DIR=█\nB=█"),
            ("A=-----BEGIN X-----\nab\ncd=\n-----END X-----\nB=1", "A=█\n\n\n\nB=█"),
            ("A=RNDRNDRND\nZm9vYg=\nB=\n", "A=█\n█\nB=\n"),
            ("A=\"open\nB=\"x\"\nC=1", "A=█\nB=█\nC=█"),
            ("A='open\n# don't\nC=1", "A=█\n# don't\nC=█"),
        ],
    );
}

#[test]
fn other_env_lines_are_hidden_whole() {
    assert_views(
        Format::Env,
        false,
        &[
            ("hunter2\nuser:pass\n=x\n// A=1", "█\n█\n█\n█"),
            ("https://u:p@h/?a=b\nRND=\nYQ==\nRND=1", "█\n█\n█\n█=█"),
        ],
    );
}

#[test]
fn ini_keeps_sections_and_keys() {
    assert_views(
        Format::Ini,
        false,
        &[
            ("[a b] ; why\nx = 1\ny: 2\nz =\nlong key = 3", "[a b] ; why\nx = █\ny: █\nz =\nlong key = █"),
            (
                "port = 1 ; why\npassword = a ; b\ntoken = \"a\" # why",
                "port = █ ; why\npassword = █\ntoken = █ # why",
            ),
            ("a = #x\nb = ;x\nc = ; unset", "a = █\nb = █\nc = ; unset"),
            ("a =\n  one\n\n  two: x\nb = 1", "a =\n  █\n\n\nb = █"),
            ("s3 =\n  max_size = 1\n[b]\n\tx = 1\n\ty = 2", "s3 =\n  max_size = █\n[b]\n\tx = █\n\ty = █"),
            ("a = x\\\ny:z\nb = \"x\nc: d\"\n", "a = █\n\nb = █\n\n"),
            (
                "//h.example/:_authToken=x\n@s:registry=y\n; //h.example/:_auth=z",
                "//h.example/:_authToken=█\n@s:registry=█\n; //h.example/:_auth=█",
            ),
            ("password:a=b\npassword a=b\nbare\nhttps://u:p@h", "password:█\n█\n█\n█"),
            ("[https://u:RND@h.example]\n", "[█]\n"),
        ],
    );
}

#[test]
fn properties_take_the_rest_of_the_line() {
    assert_views(
        Format::Properties,
        false,
        &[
            ("a=1 # x\nb : 2\nc 3\nd=\ne\\ f\\:g=4", "a=█\nb : █\nc █\nd=\ne\\ f\\:g=█"),
            ("a=x\\\n  # y\\\n  b=z\nc=x\\\\\nd=1", "a=█\n\n\nc=█\nd=█"),
            ("a=\\\n  x\nalone\nRND=", "a=█\n\n█\n█"),
            (
                "! a.b=1\n# a.b x\n# a=x\\\n#   y\n# Plain words",
                "! a.b=█\n# a.b █\n# a=█\n#   █\n# Plain words",
            ),
        ],
    );
}
