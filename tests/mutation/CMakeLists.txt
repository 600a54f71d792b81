add_test_program(mutate mutate.c)
